export interface MailedToken {
  hash: string;
  accountId: string;
  /** A hash of the token's purpose and of the account's email, and for a reset its password. A change to them ends it. */
  stamp: string;
  expiresAt: number;
}

export interface MailedTokenStore {
  add(token: MailedToken): Promise<void>;
  find(hash: string): Promise<MailedToken | null>;
  /** Only the first call for a token gets true, even among concurrent ones. */
  remove(hash: string): Promise<boolean>;
  removeExpired(now: number): Promise<void>;
}
