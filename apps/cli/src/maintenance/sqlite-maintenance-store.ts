import { join } from 'node:path';
import type { ClockRecord } from '@shorthop/platform';
import { migrate, openDatabase, reportingOutages } from '@shorthop/platform/sqlite';
import type { MaintenanceStore } from './maintenance-store';

const FORMAT_1 = `
  CREATE TABLE backups (place TEXT PRIMARY KEY, name TEXT NOT NULL, finished_at INTEGER NOT NULL) STRICT;
  CREATE TABLE restoring (name TEXT PRIMARY KEY) STRICT;
`;
const FORMAT_2 =
  'CREATE TABLE clock (id INTEGER PRIMARY KEY, seen_at INTEGER NOT NULL, pause_left_ms INTEGER NOT NULL) STRICT';

export function openSqliteMaintenanceStore(dataDir: string): MaintenanceStore & { close(): void } {
  const database = openDatabase(join(dataDir, 'backups.db'));
  migrate(database, { name: 'backups', migrations: [FORMAT_1, FORMAT_2], minCompatibleVersion: 1 });
  const value = async <Value>(sql: string, ...parameters: unknown[]): Promise<Value | null> =>
    database
      .prepare<unknown[], Value>(sql)
      .pluck()
      .get(...parameters) ?? null;
  const selectClock = database.prepare<[], ClockRecord>(
    'SELECT seen_at AS seenAt, pause_left_ms AS pauseLeftMs FROM clock',
  );

  return {
    ...reportingOutages<MaintenanceStore>({
      async recordBackup(location, name, finishedAt) {
        database.prepare('REPLACE INTO backups VALUES (?, ?, ?)').run(location, name, finishedAt);
      },
      lastBackupTo: (location) => value('SELECT name FROM backups WHERE place = ?', location),
      lastBackupAt: (notAfter) =>
        value('SELECT max(finished_at) FROM backups WHERE finished_at <= ?', notAfter),
      async recordRestoring(name) {
        if (name === null) database.exec('DELETE FROM restoring');
        else database.prepare('REPLACE INTO restoring VALUES (?)').run(name);
      },
      restoring: () => value('SELECT name FROM restoring'),
      readClock: async () => selectClock.get() ?? null,
      async writeClock(record) {
        database.prepare('REPLACE INTO clock VALUES (1, :seenAt, :pauseLeftMs)').run(record);
      },
    }),
    close: () => database.close(),
  };
}
