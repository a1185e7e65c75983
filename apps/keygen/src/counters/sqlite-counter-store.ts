import { migrate, reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { Counter, CounterStore } from './counter-store';

const FORMAT_1 =
  'CREATE TABLE counters (length INTEGER PRIMARY KEY, next INTEGER NOT NULL, key TEXT NOT NULL) STRICT';

export function createSqliteCounterStore(database: Database): CounterStore {
  migrate(database, { name: 'counters', migrations: [FORMAT_1], minCompatibleVersion: 1 });
  const upsert = database.prepare<[number, number, string], Counter>(
    'INSERT INTO counters VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET next = next + excluded.next RETURNING next, key',
  );
  // Outside a transaction, `get` would return the row without reporting a commit that failed.
  const advance = database.transaction(
    (length: number, count: number, key: string) => upsert.get(length, count, key) as Counter,
  );
  return reportingOutages<CounterStore>({
    advance: async (length, count, freshKey) => advance.immediate(length, count, freshKey),
  });
}
