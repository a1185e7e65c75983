export interface IdempotencyRecord {
  /** A keyed hash of the request. */
  fingerprint: string;
  at: number;
  code: string;
  reused: boolean;
}

export interface IdempotencyStore {
  get(key: string): Promise<IdempotencyRecord | null>;
  /** False if the key has a record already. */
  insert(key: string, record: IdempotencyRecord): Promise<boolean>;
  /** Removes some of the records made before `time`, and says whether there may be more. */
  removeBefore(time: number): Promise<boolean>;
}
