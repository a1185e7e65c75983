import type { Account } from './account';

export interface AccountStore {
  /** `email_taken`, here and in `replace`, also if another account has its identity. */
  add(account: Account): Promise<'stored' | 'email_taken'>;
  findById(id: string): Promise<Account | null>;
  findByEmail(email: string): Promise<Account | null>;
  findByIdentity(identity: string): Promise<Account | null>;
  /** In order of email. */
  list(afterEmail: string, limit: number): Promise<Account[]>;
  /** `stale` if the account is gone, or no longer at `fromRevision`. */
  replace(account: Account, fromRevision: number): Promise<'stored' | 'stale' | 'email_taken'>;
  /** Accounts that have `linksBehind` set, in order of id. */
  listBehind(afterId: string, limit: number): Promise<Account[]>;
  /** Does nothing if the account has changed since `revision`. */
  markCaughtUp(id: string, revision: number): Promise<void>;
  remove(id: string): Promise<void>;
}
