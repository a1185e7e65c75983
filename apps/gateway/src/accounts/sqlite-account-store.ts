import { selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { Account } from './account';
import type { AccountStore } from './account-store';

export const accountsTableSql = `
  CREATE TABLE accounts (
    record TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
    email TEXT NOT NULL UNIQUE AS (record ->> 'email'),
    revision INTEGER NOT NULL AS (record ->> 'revision'),
    links_behind INTEGER NOT NULL AS (record ->> 'linksBehind')
  ) STRICT;
  CREATE INDEX accounts_behind ON accounts (id) WHERE links_behind;`;

export const identityIndexSql = `CREATE UNIQUE INDEX accounts_by_identity ON accounts (record ->> 'identity');`;

export function createSqliteAccountStore(database: Database): AccountStore {
  const byId = selectRecords<Account>(database, 'accounts', 'id = ?');
  const byEmail = selectRecords<Account>(database, 'accounts', 'email = ?');
  const byIdentity = selectRecords<Account>(database, 'accounts', `record ->> 'identity' = ?`);
  const after = selectRecords<Account>(database, 'accounts', 'email > ? ORDER BY email LIMIT ?');
  const behind = selectRecords<Account>(database, 'accounts', 'links_behind AND id > ? ORDER BY id LIMIT ?');
  const insert = database.prepare('INSERT INTO accounts (record) VALUES (?) ON CONFLICT DO NOTHING');
  const update = database.prepare('UPDATE OR IGNORE accounts SET record = ? WHERE id = ? AND revision = ?');
  const catchUp = database.prepare(
    `UPDATE accounts SET record = json_set(record, '$.linksBehind', json('false')) WHERE id = ? AND revision = ?`,
  );
  const remove = database.prepare('DELETE FROM accounts WHERE id = ?');

  return {
    add: async (account) => (insert.run(JSON.stringify(account)).changes > 0 ? 'stored' : 'email_taken'),
    findById: async (id) => byId(id)[0] ?? null,
    findByEmail: async (email) => byEmail(email)[0] ?? null,
    findByIdentity: async (identity) => byIdentity(identity)[0] ?? null,
    list: async (afterEmail, limit) => after(afterEmail, limit),
    async replace(account, fromRevision) {
      if (update.run(JSON.stringify(account), account.id, fromRevision).changes > 0) return 'stored';
      return byId(account.id)[0]?.revision === fromRevision ? 'email_taken' : 'stale';
    },
    listBehind: async (afterId, limit) => behind(afterId, limit),
    markCaughtUp: async (id, revision) => void catchUp.run(id, revision),
    remove: async (id) => void remove.run(id),
  };
}
