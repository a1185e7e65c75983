import { migrate, reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { Counter, CounterStore } from './counter-store';

const FORMAT_1 =
  'CREATE TABLE counters (length INTEGER PRIMARY KEY, next INTEGER NOT NULL, key TEXT NOT NULL) STRICT';

/**
 * Each start takes a new key. Nothing in a folder shows that it is an older copy or snapshot, and going on under the
 * old key would then repeat every code issued since. Under a new key a repeat is as unlikely as a guess, and
 * shortening skips a code that a link already has.
 */
export function createSqliteCounterStore(database: Database): CounterStore {
  migrate(database, { name: 'counters', migrations: [FORMAT_1], minCompatibleVersion: 1 });
  const keys = new Map<number, string>();
  const upsert = database.prepare<[number, number, string], Counter>(
    `INSERT INTO counters VALUES (?, ?, ?)
     ON CONFLICT DO UPDATE SET next = next + excluded.next, key = excluded.key RETURNING next, key`,
  );
  // Outside a transaction, `get` would return the row without reporting a commit that failed.
  const advance = database.transaction(
    (length: number, count: number, key: string) => upsert.get(length, count, key) as Counter,
  );
  return reportingOutages<CounterStore>({
    async advance(length, count, freshKey) {
      if (!keys.has(length)) keys.set(length, freshKey);
      return advance.immediate(length, count, keys.get(length) ?? freshKey);
    },
  });
}
