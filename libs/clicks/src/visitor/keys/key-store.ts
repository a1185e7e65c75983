/** A random key for the visitors of one UTC day. */
export interface DailyKey {
  /** Such as `2030-03-01`. */
  date: string;
  key: string;
  /** Until its day ends. */
  lifetimeMs: number;
}

/** Where gateways agree on a key. It must never be a store that is backed up or that keeps a log of its writes. */
export interface VisitorKeyStore {
  /** Stores each key unless its day has one already, and resolves to the keys that are stored, in the same order. */
  agreeOn(offers: DailyKey[]): Promise<string[]>;
}
