import { fieldProblem, type Problem } from '@shorthop/contracts';
import { hashToken, MINUTE_MS, randomToken, type Clock } from '@shorthop/platform';
import { passwordStampOf, refuseUnlessCanSignIn, type Account } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import type { MailedTokenStore } from '../mailed-tokens/mailed-token-store';

export const SIGN_IN_LINK_MINUTES = 15;

export type SignInLinks = ReturnType<typeof createSignInLinks>;

const stampOf = (account: Account): string => hashToken(`sign in ${passwordStampOf(account)}`);

const invalidToken = (): Problem =>
  fieldProblem('invalid_request', 'token', 'is wrong, used or expired; ask the operator for a new one');

/** The operator's way in, which needs no password, mail or provider. Only the command line makes these links. */
export function createSignInLinks(store: MailedTokenStore, accounts: Accounts, clock: Clock) {
  return {
    async issue(account: Account, publicUrl: string): Promise<string> {
      refuseUnlessCanSignIn(account);
      const token = randomToken();
      const expiresAt = clock() + SIGN_IN_LINK_MINUTES * MINUTE_MS;
      await store.add({ hash: hashToken(token), accountId: account.id, stamp: stampOf(account), expiresAt });
      return new URL(`/app/sign-in-link#token=${token}`, publicUrl).href;
    },
    /** The token stays usable if `check` throws, so that a mistyped code does not cost the link. */
    async redeem(token: string, check: (account: Account) => Promise<void>): Promise<Account> {
      const found = await store.find(hashToken(token));
      const account = found && found.expiresAt > clock() && (await accounts.findById(found.accountId));
      if (!account || stampOf(account) !== found.stamp) throw invalidToken();
      await check(account);
      if (!(await store.remove(found.hash))) throw invalidToken();
      return account;
    },
  };
}
