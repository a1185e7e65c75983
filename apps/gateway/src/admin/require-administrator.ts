import { authorize, type AccountCaller } from '@shorthop/contracts';
import { refuseUnlessCanSignIn } from '../accounts/account';
import { noSuchAccount, type Accounts } from '../accounts/accounts';

/** For calls that grant rights. The caller was identified before its body arrived, and may have lost its own since. */
export async function requireAdministrator(accounts: Accounts, caller: AccountCaller): Promise<void> {
  const account = await accounts.findById(caller.id);
  if (!account) throw noSuchAccount();
  refuseUnlessCanSignIn(account);
  authorize({ ...caller, role: account.role }, 'moderate', null);
}
