import type { Database } from '@shorthop/platform/sqlite';
import type { SolutionStore } from './solution-store';

export const solutionsTableSql = `
  CREATE TABLE spent_solutions (nonce TEXT PRIMARY KEY, expires_at INTEGER NOT NULL) STRICT, WITHOUT ROWID;
  CREATE INDEX spent_solutions_by_expiry ON spent_solutions (expires_at);`;

export function createSqliteSolutionStore(database: Database): SolutionStore {
  const insert = database.prepare('INSERT INTO spent_solutions VALUES (?, ?) ON CONFLICT DO NOTHING');
  const removeExpired = database.prepare('DELETE FROM spent_solutions WHERE expires_at <= ?');

  return {
    spend: async (nonce, expiresAt) => insert.run(nonce, expiresAt).changes > 0,
    removeExpired: async (now) => void removeExpired.run(now),
  };
}
