import type { HostHistory } from '@shorthop/contracts';
import type { Storage } from '@shorthop/platform';
import { migrate, reportingOutages, selectRecords, sqliteDataset } from '@shorthop/platform/sqlite';
import { openLinksDatabase } from '../sqlite/schema';
import { findDomains, NO_HISTORY, type HostHistoryStore } from './host-history';

const FORMAT_1 = `CREATE TABLE host_history (
  record TEXT NOT NULL, id TEXT AS (record ->> 'id') UNIQUE, revision INTEGER AS (record ->> 'revision')) STRICT`;

export function openSqliteHostHistory(dataDir: string): Storage<HostHistoryStore> {
  const database = openLinksDatabase(dataDir);
  migrate(database, { name: 'host_history', migrations: [FORMAT_1], minCompatibleVersion: 1 });
  const select = selectRecords<HostHistory>(database, 'host_history', 'TRUE');
  const upsert = database.prepare(`INSERT INTO host_history (record) VALUES (?)
    ON CONFLICT (id) DO UPDATE SET record = excluded.record WHERE revision = ?`);
  const firstId = database
    .prepare<[string], string>('SELECT id FROM routes WHERE id >= ? ORDER BY id LIMIT 1')
    .pluck();

  return {
    stores: reportingOutages<HostHistoryStore>({
      read: async () => select()[0] ?? NO_HISTORY,
      write: async (history) => upsert.run(JSON.stringify(history), history.revision - 1).changes > 0,
      domainsWithLinks: () => findDomains(async (start) => firstId.get(start)),
    }),
    // Every start writes it, so it does not make the stores too full for a restore.
    datasets: [{ ...sqliteDataset(database, 'host_history'), isEmpty: async () => true }],
    close: () => database.close(),
  };
}
