import { fieldProblem, operations, Problem } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Clock } from '@shorthop/platform';
import type { Response, Router } from 'express';
import { endSessions, type Account } from '../accounts/account';
import type { AccountChange, Accounts } from '../accounts/accounts';
import type { ChangeWithProof } from '../accounts/reauthentication';
import { sessionIdOf } from '../callers/identify';
import type { Sessions } from '../sessions/sessions';
import { newRecoveryCodes, newSecret, otpauthUrlOf, recoveryHashOf, stepOf } from './codes';

interface TotpParts {
  accounts: Accounts;
  sessions: Sessions;
  changeWithProof: ChangeWithProof;
  publicUrl: string;
  clock: Clock;
}

interface CallWithPassword {
  caller: { id: string };
  body: { password?: string };
  response: Response;
}

function refuseIfOn({ totp }: Account): void {
  if (totp)
    throw new Problem(
      'invalid_request',
      'Your second factor is on already. To replace it, turn it off first.',
    );
}

export function serveTotp(
  router: Router,
  { accounts, sessions, changeWithProof, publicUrl, clock }: TotpParts,
): void {
  function change(
    { caller, body: { password }, response }: CallWithPassword,
    decide: (current: Account) => AccountChange,
  ): Promise<Account> {
    const proof = { field: 'password', password, sessionId: sessionIdOf(response) };
    return changeWithProof(caller.id, proof, async () => decide);
  }

  route(router, operations.startTotp, async (call) => {
    const pendingTotpSecret = newSecret();
    const { email } = await change(call, (current) => {
      refuseIfOn(current);
      return { pendingTotpSecret };
    });
    return { status: 200, body: { otpauth_url: otpauthUrlOf(pendingTotpSecret, email, publicUrl) } };
  });

  route(router, operations.confirmTotp, async ({ caller, body: { code }, response }) => {
    const recovery_codes = newRecoveryCodes();
    const account = await accounts.change(caller.id, (current) => {
      refuseIfOn(current);
      const secret = current.pendingTotpSecret;
      if (!secret)
        throw new Problem('invalid_request', 'There is no secret to confirm. Start the set-up again.');
      const lastStep = stepOf(code, secret, clock());
      if (lastStep === null)
        throw fieldProblem(
          'invalid_request',
          'code',
          "is wrong; check your device's clock, or start the set-up again",
        );
      const recoveryHashes = recovery_codes.map(recoveryHashOf);
      return {
        ...endSessions(current),
        pendingTotpSecret: null,
        totp: { secret, lastStep, recoveryHashes, failures: 0, lastFailureAt: 0 },
      };
    });
    const sessionId = sessionIdOf(response);
    if (sessionId) await sessions.keepAlive(sessionId, account);
    return { status: 200, body: { recovery_codes } };
  });

  route(router, operations.replaceRecoveryCodes, async (call) => {
    const recovery_codes = newRecoveryCodes();
    await change(call, ({ totp }) => {
      if (!totp) throw new Problem('invalid_request', 'Your second factor is off. Turn it on first.');
      return { totp: { ...totp, recoveryHashes: recovery_codes.map(recoveryHashOf) } };
    });
    return { status: 200, body: { recovery_codes } };
  });

  route(router, operations.deleteTotp, async (call) => {
    await change(call, () => ({ totp: null, pendingTotpSecret: null }));
    return { status: 204 };
  });
}
