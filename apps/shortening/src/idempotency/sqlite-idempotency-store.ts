import { migrate, reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { IdempotencyRecord, IdempotencyStore } from './idempotency-store';

const SWEEP_SIZE = 1000;

export function sqliteIdempotencyStore(database: Database): IdempotencyStore {
  migrate(database, {
    name: 'idempotency',
    minCompatibleVersion: 1,
    migrations: [
      `CREATE TABLE idempotency (key TEXT PRIMARY KEY, at INTEGER NOT NULL, record TEXT NOT NULL) STRICT, WITHOUT ROWID;
       CREATE INDEX idempotency_by_time ON idempotency (at);`,
    ],
  });
  const select = database.prepare<[string], string>('SELECT record FROM idempotency WHERE key = ?').pluck();
  const insert = database.prepare('INSERT OR IGNORE INTO idempotency VALUES (?, ?, ?)');
  const sweep = database.prepare(`DELETE FROM idempotency WHERE at < ? LIMIT ${SWEEP_SIZE}`);

  return reportingOutages<IdempotencyStore>({
    get: async (key) => JSON.parse(select.get(key) ?? 'null') as IdempotencyRecord | null,
    insert: async (key, record) => insert.run(key, record.at, JSON.stringify(record)).changes === 1,
    removeBefore: async (time) => sweep.run(time).changes === SWEEP_SIZE,
  });
}
