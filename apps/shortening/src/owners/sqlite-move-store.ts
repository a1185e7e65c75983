import { migrate, reportingOutages, selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { MoveStore, PendingMove } from './move-store';

export function sqliteMoveStore(database: Database): MoveStore {
  migrate(database, {
    name: 'pending_moves',
    minCompatibleVersion: 1,
    migrations: [
      `CREATE TABLE pending_moves (
         record TEXT NOT NULL,
         id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
         due_at INTEGER NOT NULL AS (record ->> 'dueAt')) STRICT;
       CREATE INDEX pending_moves_by_time ON pending_moves (due_at);`,
    ],
  });
  const put = database.prepare('REPLACE INTO pending_moves (record) SELECT value FROM json_each(?)');
  const due = selectRecords<PendingMove>(database, 'pending_moves', 'due_at <= ? ORDER BY due_at LIMIT ?');
  const remove = database.prepare('DELETE FROM pending_moves WHERE id IN (SELECT value FROM json_each(?))');

  return reportingOutages<MoveStore>({
    put: async (moves) => void put.run(JSON.stringify(moves)),
    findDue: async (now, limit) => due(now, limit),
    remove: async (ids) => void remove.run(JSON.stringify(ids)),
  });
}
