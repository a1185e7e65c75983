import { join } from 'node:path';
import { migrate, openDatabase, reportingOutages } from '@shorthop/platform/sqlite';
import type { BackupLedger } from './ledger';

const FORMAT_1 = `
  CREATE TABLE backups (place TEXT PRIMARY KEY, name TEXT NOT NULL, finished_at INTEGER NOT NULL) STRICT;
  CREATE TABLE restoring (name TEXT PRIMARY KEY) STRICT;
`;

export function openSqliteLedger(dataDir: string): BackupLedger & { close(): void } {
  const database = openDatabase(join(dataDir, 'backups.db'));
  migrate(database, { name: 'backups', migrations: [FORMAT_1], minCompatibleVersion: 1 });
  const value = async <Value>(sql: string, ...parameters: string[]): Promise<Value | null> =>
    database
      .prepare<string[], Value>(sql)
      .pluck()
      .get(...parameters) ?? null;

  return {
    ...reportingOutages<BackupLedger>({
      async recordBackup(place, name, finishedAt) {
        database.prepare('REPLACE INTO backups VALUES (?, ?, ?)').run(place, name, finishedAt);
      },
      lastBackupTo: (place) => value('SELECT name FROM backups WHERE place = ?', place),
      lastBackupAt: () => value('SELECT max(finished_at) FROM backups'),
      async recordRestoring(name) {
        if (name === null) database.exec('DELETE FROM restoring');
        else database.prepare('REPLACE INTO restoring VALUES (?)').run(name);
      },
      restoring: () => value('SELECT name FROM restoring'),
    }),
    close: () => database.close(),
  };
}
