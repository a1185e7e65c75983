import { migrate, reportingOutages, selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { AdminAction, ModerationStore, Overruling, Report } from './moderation-store';

const RECORD = "record TEXT NOT NULL, id TEXT NOT NULL UNIQUE AS (record ->> 'id')";
const LINK_ID = "link_id TEXT NOT NULL AS (record ->> 'linkId')";
const NEWEST_FIRST = 'id < ? ORDER BY id DESC LIMIT ?';
const OF_LINKS = 'link_id IN (SELECT value FROM json_each(?))';

export function sqliteModerationStore(database: Database): ModerationStore {
  migrate(database, {
    name: 'moderation',
    minCompatibleVersion: 1,
    migrations: [
      `CREATE TABLE reports (${RECORD}, ${LINK_ID}) STRICT;
       CREATE INDEX reports_by_link ON reports (link_id);
       CREATE TABLE admin_actions (${RECORD}) STRICT;
       CREATE TABLE overrulings (${RECORD}, ${LINK_ID}) STRICT;
       CREATE INDEX overrulings_by_link ON overrulings (link_id);`,
    ],
  });

  function adderTo(table: string): (records: object[]) => Promise<void> {
    const insert = database.prepare(`INSERT OR IGNORE INTO ${table} (record) SELECT value FROM json_each(?)`);
    return async (records) => void insert.run(JSON.stringify(records));
  }

  const [addReports, addActions] = [adderTo('reports'), adderTo('admin_actions')];
  const reports = selectRecords<Report>(database, 'reports', NEWEST_FIRST);
  const actions = selectRecords<AdminAction>(database, 'admin_actions', NEWEST_FIRST);
  const overrulings = selectRecords<Overruling>(database, 'overrulings', OF_LINKS);
  const removeReport = database
    .prepare<[string], string>('DELETE FROM reports WHERE id = ? RETURNING record')
    .pluck();
  const removeReportsOf = database.prepare('DELETE FROM reports WHERE link_id = ?');
  const erasers = ['reports', 'overrulings'].map((table) =>
    database.prepare(`DELETE FROM ${table} WHERE ${OF_LINKS}`),
  );

  return reportingOutages<ModerationStore>({
    addReport: (report) => addReports([report]),
    reports: async (before, limit) => reports(before, limit),
    removeReport: async (id) => JSON.parse(removeReport.all(id)[0] ?? 'null') as Report | null,
    removeReportsOf: async (linkId) => void removeReportsOf.run(linkId),
    addAction: (action) => addActions([action]),
    actions: async (before, limit) => actions(before, limit),
    overrule: adderTo('overrulings'),
    overruledFor: async (linkIds) => overrulings(JSON.stringify(linkIds)).map(({ id }) => id),
    async erase(linkIds) {
      for (const eraser of erasers) eraser.run(JSON.stringify(linkIds));
      // The write-ahead log still holds the pages as they were.
      database.pragma('wal_checkpoint(TRUNCATE)');
    },
  });
}
