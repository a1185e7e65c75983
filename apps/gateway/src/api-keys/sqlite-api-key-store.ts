import { selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { ApiKey, ApiKeyStore } from './api-key-store';

export const apiKeysTableSql = `
  CREATE TABLE api_keys (
    record TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
    key_hash TEXT NOT NULL UNIQUE AS (record ->> 'keyHash'),
    account_id TEXT NOT NULL AS (record ->> 'accountId')
  ) STRICT;
  CREATE INDEX api_keys_by_account ON api_keys (account_id);`;

export function createSqliteApiKeyStore(database: Database): ApiKeyStore {
  const insert = database.prepare('INSERT INTO api_keys (record) VALUES (?)');
  const byHash = selectRecords<ApiKey>(database, 'api_keys', 'key_hash = ?');
  const byAccount = selectRecords<ApiKey>(
    database,
    'api_keys',
    `account_id = ? ORDER BY record ->> 'createdAt' DESC, id`,
  );
  const remove = database.prepare('DELETE FROM api_keys WHERE account_id = ? AND id = ?');
  const removeAll = database.prepare('DELETE FROM api_keys WHERE account_id = ?');
  const removeAllIn = database.prepare(
    `DELETE FROM api_keys WHERE record ->> 'workspaceId' = ? AND account_id = coalesce(?, account_id)`,
  );
  const recordUse = database.prepare(
    `UPDATE api_keys SET record = json_set(record, '$.lastUsedAt', CAST(? AS INTEGER)) WHERE id = ?`,
  );

  return {
    add: async (key) => void insert.run(JSON.stringify(key)),
    findByHash: async (keyHash) => byHash(keyHash)[0] ?? null,
    listOf: async (accountId) => byAccount(accountId),
    remove: async (accountId, id) => remove.run(accountId, id).changes > 0,
    removeAllOf: async (accountId) => void removeAll.run(accountId),
    removeAllIn: async (workspaceId, accountId) => void removeAllIn.run(workspaceId, accountId ?? null),
    recordUse: async (id, at) => void recordUse.run(at, id),
  };
}
