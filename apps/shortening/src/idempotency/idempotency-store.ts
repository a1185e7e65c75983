import type { Link } from '@shorthop/links';

export interface IdempotencyRecord {
  /** A keyed hash of the request. */
  fingerprint: string;
  at: number;
  code: string;
  /** Null for a new link. Of a reused one, what the answer held that the request does not tell. */
  reused: Pick<Link, 'createdAt' | 'updatedAt' | 'updatedBy' | 'version' | 'expiresAt'> | null;
}

export interface IdempotencyStore {
  get(key: string): Promise<IdempotencyRecord | null>;
  /** False if the key has a record already. */
  insert(key: string, record: IdempotencyRecord): Promise<boolean>;
  /** Removes some of the records made before `time`, and says whether there may be more. */
  removeBefore(time: number): Promise<boolean>;
}
