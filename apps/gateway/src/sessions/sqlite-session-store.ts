import type { Database } from '@shorthop/platform/sqlite';
import type { Session, SessionStore } from './session-store';

export const sessionsTableSql = `
  CREATE TABLE sessions (
    id TEXT PRIMARY KEY,
    account_id TEXT NOT NULL,
    password_stamp TEXT NOT NULL,
    refresh_hash TEXT NOT NULL,
    expires_at INTEGER NOT NULL
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX sessions_by_expiry ON sessions (expires_at);`;

export const authenticatedAtColumnSql = `ALTER TABLE sessions ADD COLUMN authenticated_at INTEGER NOT NULL DEFAULT 0;`;

export function createSqliteSessionStore(database: Database): SessionStore {
  const insert = database.prepare(
    'INSERT INTO sessions VALUES (:id, :accountId, :passwordStamp, :refreshHash, :expiresAt, :authenticatedAt)',
  );
  const select = database.prepare<[string], Session>(`
    SELECT id, account_id AS accountId, password_stamp AS passwordStamp, refresh_hash AS refreshHash,
      expires_at AS expiresAt, authenticated_at AS authenticatedAt
    FROM sessions WHERE id = ?`);
  const rotate = database.prepare(
    'UPDATE sessions SET refresh_hash = ?, expires_at = ? WHERE id = ? AND refresh_hash = ?',
  );
  const restamp = database.prepare('UPDATE sessions SET password_stamp = ? WHERE id = ?');
  const remove = database.prepare('DELETE FROM sessions WHERE id = ?');
  const removeExpired = database.prepare('DELETE FROM sessions WHERE expires_at <= ?');

  return {
    add: async (session) => void insert.run(session),
    find: async (id) => select.get(id) ?? null,
    rotate: async (id, usedHash, { refreshHash, expiresAt }) =>
      rotate.run(refreshHash, expiresAt, id, usedHash).changes > 0,
    restamp: async (id, passwordStamp) => void restamp.run(passwordStamp, id),
    remove: async (id) => void remove.run(id),
    removeExpired: async (now) => void removeExpired.run(now),
  };
}
