export interface MailedToken {
  hash: string;
  accountId: string;
  /** A digest of the token's purpose and of what the account must still be like for it to work. */
  stamp: string;
  expiresAt: number;
}

export interface MailedTokenStore {
  add(token: MailedToken): Promise<void>;
  find(hash: string): Promise<MailedToken | null>;
  /** Of several calls for one token, one gets true. */
  remove(hash: string): Promise<boolean>;
  removeExpired(now: number): Promise<void>;
}
