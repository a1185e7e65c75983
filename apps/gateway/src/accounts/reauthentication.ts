import { fieldProblem, FRESH_SIGN_IN_MINUTES, Problem } from '@shorthop/contracts';
import { passwordMatches } from '@shorthop/platform';
import type { Limiter } from '../rate-limits/limiter';
import { passwordsAreOff } from '../sessions/refuse-passwords';
import type { Sessions } from '../sessions/sessions';
import { passwordStampOf, type Account } from './account';
import { noSuchAccount, type AccountChange, type Accounts } from './accounts';

interface Proof {
  /** The name of the password in the call's body. */
  field: string;
  password: string | undefined;
  sessionId: string | undefined;
}

interface ReauthenticationParts {
  accounts: Accounts;
  sessions: Sessions;
  limiter: Limiter;
  passwordSignIn: boolean;
}

export type ChangeWithProof = ReturnType<typeof createChangeWithProof>;

const wrongPassword = (field: string): Problem =>
  fieldProblem('invalid_credentials', field, 'is not the password of this account');

const notFresh = (): Problem =>
  new Problem(
    'fresh_sign_in_required',
    `To confirm that it is you, sign in again, and then do this within ${FRESH_SIGN_IN_MINUTES} minutes.`,
  );

/** For changes that a stolen session or key must not be able to make. */
export function createChangeWithProof({
  accounts,
  sessions,
  limiter,
  passwordSignIn,
}: ReauthenticationParts) {
  async function requirePassword({ id, passwordHash }: Account, { field, password }: Proof): Promise<void> {
    if (password === undefined) throw fieldProblem('invalid_request', field, 'is required for this change');
    await limiter.charge('passwordChecks', id);
    if (!(await passwordMatches(password, passwordHash))) throw wrongPassword(field);
  }

  /**
   * Changes an account once its password is checked or, where it cannot use one, the session is found to be fresh.
   * `prepare` runs after the check, and gives the function that decides the change.
   */
  return async (
    id: string,
    proof: Proof,
    prepare: () => Promise<(current: Account) => AccountChange>,
  ): Promise<Account> => {
    const account = await accounts.findById(id);
    if (!account) throw noSuchAccount();
    const usesPassword = passwordSignIn && account.passwordHash !== '';
    if (usesPassword) await requirePassword(account, proof);
    else if (!proof.sessionId || !(await sessions.isFresh(proof.sessionId))) throw notFresh();

    const decide = await prepare();
    return accounts.change(id, (current) => {
      if (passwordStampOf(current) !== passwordStampOf(account))
        throw usesPassword ? wrongPassword(proof.field) : notFresh();
      const change = decide(current);
      if (change.passwordHash && !passwordSignIn) throw passwordsAreOff();
      return change;
    });
  };
}
