import { join } from 'node:path';
import Sqlite from 'better-sqlite3';
import { codeAt, destinationAt } from '../load/traffic';

/**
 * Adds links from index `from` up to `to` as copies of the first one's route, which is all that a visit reads. Whole
 * links, with their events and words, take twenty times as long to write.
 */
export function seedRoutes(dataDir: string, from: number, to: number): void {
  const database = new Sqlite(join(dataDir, 'links.db'));
  database.function('code_at', codeAt).function('destination_at', destinationAt);
  database
    .prepare(
      `WITH RECURSIVE indexes (n) AS (SELECT :from UNION ALL SELECT n + 1 FROM indexes WHERE n + 1 < :to),
         sorted AS MATERIALIZED (SELECT '/' || code_at(n) AS id, n FROM indexes WHERE n < :to ORDER BY 1),
         first AS MATERIALIZED (SELECT replace(route, destination_at(0), '') AS start FROM routes WHERE id = '/' || code_at(0))
       INSERT INTO routes SELECT id, start || destination_at(n), 0 FROM first CROSS JOIN sorted`,
    )
    .run({ from, to });
  database.close();
}
