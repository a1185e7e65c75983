import { fieldProblem, Problem, tryAgainIn } from '@shorthop/contracts';
import { DAY_MS, MINUTE_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import { refuseUnlessCanSignIn, type Account, type Totp } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import { recoveryHashOf, stepOf } from './codes';

const FREE_GUESSES = 10;

export type SecondFactor = ReturnType<typeof createSecondFactor>;

/** A minute after the tenth wrong code in a row, doubling with each further one up to a day. */
function waitMs({ failures, lastFailureAt }: Totp, now: number): number {
  if (failures < FREE_GUESSES) return 0;
  // The distance either way, so that a clock that was once far ahead cannot lock an account for years.
  return Math.min(MINUTE_MS * 2 ** (failures - FREE_GUESSES), DAY_MS) - Math.abs(now - lastFailureAt);
}

/** The state after an attempt, whose `failures` is 0 only if the code was accepted. */
function afterAttempt(totp: Totp, code: string, now: number): Totp {
  // Recovery codes cannot be guessed, so they work while someone else's guesses keep the app's codes locked.
  const given = recoveryHashOf(code);
  if (totp.recoveryHashes.includes(given))
    return { ...totp, failures: 0, recoveryHashes: totp.recoveryHashes.filter((hash) => hash !== given) };

  const retryAfterSeconds = Math.ceil(waitMs(totp, now) / SECOND_MS);
  if (retryAfterSeconds > 0) {
    const detail = `Too many wrong codes. ${tryAgainIn(retryAfterSeconds)} A recovery code works at once.`;
    throw new Problem('rate_limited', detail, { retryAfterSeconds });
  }

  const step = stepOf(code, totp.secret, now);
  return step !== null && step > totp.lastStep
    ? { ...totp, failures: 0, lastStep: step }
    : { ...totp, failures: totp.failures + 1, lastFailureAt: now };
}

/**
 * Every way to sign in calls this before it starts a session. A code is judged, spent and counted in one
 * compare-and-set write of the account, so calls at the same moment, on any gateways, gain nothing.
 */
export function createSecondFactor(accounts: Accounts, clock: Clock) {
  return async (account: Account, code: string | undefined): Promise<void> => {
    refuseUnlessCanSignIn(account);
    if (!account.totp) return;
    if (!code?.trim())
      throw fieldProblem(
        'totp_required',
        'totp',
        "is required: your authenticator app's code, or a recovery code",
      );
    const { totp } = await accounts.change(account.id, (current) => ({
      totp: current.totp && afterAttempt(current.totp, code, clock()),
    }));
    if (totp?.failures)
      throw fieldProblem(
        'invalid_credentials',
        'totp',
        "is wrong, or was used before; try your app's next code",
      );
  };
}
