import type { Database } from '@shorthop/platform/sqlite';
import type { MailedToken, MailedTokenStore } from './mailed-token-store';

export const mailedTokensTableSql = `
  CREATE TABLE mailed_tokens (
    hash TEXT PRIMARY KEY, account_id TEXT NOT NULL, stamp TEXT NOT NULL, expires_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX mailed_tokens_by_expiry ON mailed_tokens (expires_at);`;

export function createSqliteMailedTokenStore(database: Database): MailedTokenStore {
  const insert = database.prepare('INSERT INTO mailed_tokens VALUES (:hash, :accountId, :stamp, :expiresAt)');
  const select = database.prepare<[string], MailedToken>(
    'SELECT hash, account_id AS accountId, stamp, expires_at AS expiresAt FROM mailed_tokens WHERE hash = ?',
  );
  const remove = database.prepare('DELETE FROM mailed_tokens WHERE hash = ?');
  const removeExpired = database.prepare('DELETE FROM mailed_tokens WHERE expires_at <= ?');

  return {
    add: async (token) => void insert.run(token),
    find: async (hash) => select.get(hash) ?? null,
    remove: async (hash) => remove.run(hash).changes > 0,
    removeExpired: async (now) => void removeExpired.run(now),
  };
}
