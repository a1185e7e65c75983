import { endSessions, type Account } from '../accounts/account';
import type { AccountChange, Accounts } from '../accounts/accounts';
import type { ApiKeyStore } from '../api-keys/api-key-store';

/** Makes a change for an administrator or the operator, and with `active` deactivates or reactivates the account. */
export async function administer(
  { accounts, apiKeys }: { accounts: Accounts; apiKeys: ApiKeyStore },
  account: Account,
  change: AccountChange,
  active: boolean | undefined,
): Promise<Account> {
  // A crash during the deactivation may have left keys, which must not come back to life.
  if (active && account.isDeactivated) await apiKeys.removeAllOf(account.id);
  const changed = await accounts.change(account.id, (current) => ({
    ...change,
    ...(active !== undefined && { isDeactivated: !active }),
    ...(active === false && endSessions(current)),
  }));
  if (active === false) await apiKeys.removeAllOf(account.id);
  return changed;
}
