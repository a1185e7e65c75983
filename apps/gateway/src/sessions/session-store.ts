export interface Session {
  id: string;
  accountId: string;
  /** The session is valid only while this equals the account's `passwordStampOf`. */
  passwordStamp: string;
  /** The hash of the session's current refresh token. */
  refreshHash: string;
  expiresAt: number;
  /** When the person last proved who they are. A refresh does not move it. Missing in format 1. */
  authenticatedAt?: number;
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
