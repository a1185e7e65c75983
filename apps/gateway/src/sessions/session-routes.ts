import { accountPasswordSchema, operations, Problem, type UserView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { hashPassword, passwordMatches } from '@shorthop/platform';
import type { Router } from 'express';
import { passwordStampOf, userViewOf, type Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import { credentialOf } from '../callers/credential';
import type { Limiter } from '../rate-limits/limiter';
import type { SecondFactor } from '../totp/second-factor';
import type { SessionCookie } from './session-cookie';
import type { Grant, Sessions } from './sessions';
import type { SignInLinks } from './sign-in-links';

interface SessionRouteParts {
  accounts: Accounts;
  sessions: Sessions;
  cookie: SessionCookie;
  limiter: Limiter;
  secondFactor: SecondFactor;
  signInLinks: SignInLinks;
}

function sessionViewOf({ account, tokens }: Grant): UserView & { jwt: string; refresh_token: string } {
  return { ...userViewOf(account), jwt: tokens.api, refresh_token: tokens.refresh };
}

async function isPasswordOf(account: Account | null, password: string): Promise<boolean> {
  if (!accountPasswordSchema.safeParse(password).success) return false;
  if (account?.passwordHash) return passwordMatches(password, account.passwordHash);
  // The same work as a comparison, so that the time taken does not tell which emails have an account.
  await hashPassword(password);
  return false;
}

export function serveSessions(
  router: Router,
  { accounts, sessions, cookie, limiter, secondFactor, signInLinks }: SessionRouteParts,
): void {
  route(router, operations.signIn, async ({ body: { email, password, totp }, request, response }) => {
    const address = limiter.addressOf(request);
    await limiter.charge('signIns', address);
    const account = await accounts.findByEmail(email);
    // Failures count against one password, so someone who has just reset theirs is not kept waiting.
    const stamp = account ? passwordStampOf(account) : '';
    const { refund } = await limiter.charge('signInFailures', `${address} ${email} ${stamp}`);
    const isRight = await isPasswordOf(account, password).catch(async (error: unknown) => {
      // An outage says nothing of the password, and retrying through it must not lock anyone out.
      await refund();
      throw error;
    });
    if (!account || !isRight) {
      throw new Problem(
        'invalid_credentials',
        'No account has this email and password. Check both, or reset the password.',
      );
    }
    await refund();
    await secondFactor(account, totp);
    const grant = await sessions.start(account);
    cookie.set(response, grant.tokens.cookie);
    return { status: 200, body: sessionViewOf(grant) };
  });

  route(router, operations.signInWithLink, async ({ body: { token, totp }, request, response }) => {
    await limiter.charge('signIns', limiter.addressOf(request));
    const grant = await sessions.start(
      await signInLinks.redeem(token, (account) => secondFactor(account, totp)),
    );
    cookie.set(response, grant.tokens.cookie);
    return { status: 200, body: sessionViewOf(grant) };
  });

  route(router, operations.refreshSession, async ({ body }) => ({
    status: 200,
    body: sessionViewOf(await sessions.refresh(body.refresh_token)),
  }));

  route(router, operations.signOut, async ({ body, request, response }) => {
    if (body.refresh_token !== undefined) {
      await sessions.end('refresh', body.refresh_token);
      return { status: 204 };
    }
    const credential = credentialOf(request, cookie);
    if (credential?.kind !== 'api' && credential?.kind !== 'cookie') {
      throw new Problem(
        'unauthorized',
        'Name the session to end: send its refresh_token, its JWT or its cookie.',
      );
    }
    await sessions.end(credential.kind, credential.token);
    if (credential.kind === 'cookie') cookie.clear(response);
    return { status: 204 };
  });
}
