/** One kind of stored record, as a backup sees it. Records are plain JSON, the same from every store. */
export interface Dataset {
  readonly name: string;
  /**
   * `whole`: every backup holds all of it, and a restore reads only the newest; for data that is small or gets
   * deleted. `changes`: an incremental backup holds what changed, and a restore loads the chain in order.
   */
  readonly kind: 'whole' | 'changes';
  /**
   * For `changes`: the store's current position in its order of writes, which no clock step can turn back.
   * A store that stamps a write before committing it answers with the position of `overlapMs` ago.
   */
  mark?(overlapMs: number): Promise<number>;
  /**
   * Pages of records, each a few megabytes at most, while the service runs.
   * `since` is an earlier `mark`, for what has been written after it, or null for everything.
   */
  dump(since: number | null): AsyncIterable<unknown[]>;
  /** Stores a page. A record replaces an earlier one of the same identity. */
  load(records: unknown[]): Promise<void>;
  isEmpty(): Promise<boolean>;
}

/** What a service's `sqlite` and `mongo` entry points open. */
export interface Storage<Stores> {
  stores: Stores;
  datasets: Dataset[];
  close(): void;
}
