import { migrate, reportingOutages, selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { Owner, OwnerStore } from './owner-store';

export function sqliteOwnerStore(database: Database): OwnerStore {
  migrate(database, {
    name: 'owners',
    minCompatibleVersion: 1,
    migrations: [
      `CREATE TABLE owners (
         record TEXT NOT NULL,
         id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
         sweep_at INTEGER AS (record ->> '$.sweep.dueAt')) STRICT;
       CREATE INDEX owners_to_sweep ON owners (sweep_at) WHERE sweep_at IS NOT NULL;`,
    ],
  });
  const byIds = selectRecords<Owner>(database, 'owners', 'id IN (SELECT value FROM json_each(?))');
  const due = selectRecords<Owner>(database, 'owners', 'sweep_at <= ? ORDER BY sweep_at LIMIT 1');
  const insert = database.prepare('INSERT OR IGNORE INTO owners (record) VALUES (?)');
  const update = database.prepare("UPDATE owners SET record = ? WHERE id = ? AND record ->> 'version' = ?");

  return reportingOutages<OwnerStore>({
    get: async (ids) => byIds(JSON.stringify(ids)),
    async save(owner) {
      const record = JSON.stringify(owner);
      const { changes } =
        owner.version === 1 ? insert.run(record) : update.run(record, owner.id, owner.version - 1);
      // The write-ahead log still holds the address.
      if (owner.standing === 'deleted') database.pragma('wal_checkpoint(TRUNCATE)');
      return changes === 1;
    },
    findDue: async (now) => due(now)[0] ?? null,
  });
}
