export interface Session {
  id: string;
  accountId: string;
  /** The session counts only while this is the account's `passwordStampOf`. */
  passwordStamp: string;
  /** Of the one refresh token that is still unused. */
  refreshHash: string;
  expiresAt: number;
}

type Renewal = Pick<Session, 'refreshHash' | 'expiresAt'>;

export interface SessionStore {
  add(session: Session): Promise<void>;
  find(id: string): Promise<Session | null>;
  /** False, with nothing changed, unless the session's refresh hash is `usedHash`. */
  rotate(id: string, usedHash: string, renewal: Renewal): Promise<boolean>;
  restamp(id: string, passwordStamp: string): Promise<void>;
  remove(id: string): Promise<void>;
  removeExpired(now: number): Promise<void>;
}
