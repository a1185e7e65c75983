import { join } from 'node:path';
import { migrate, openDatabase, reportingOutages } from '@shorthop/platform/sqlite';
import { convertTallies, holdsTallies } from './convert-tallies';
import { createLogDatabase, type LogDatabase, type Writer } from './database';
import { openLinkChanges, type LinkChanges } from './link-changes';
import { linkSchema } from './link-schema';
import { openTotals, type Totals } from './totals';
import { loadRecords, readState, type Write } from './writes';

/** A data folder's click log: its rows in DuckDB, and what is known of each link in SQLite. */
export interface ClickLog {
  file: string;
  database: LogDatabase;
  changes: LinkChanges;
  totals: Totals;
  /** Runs `work` after every earlier write, and after format 1's tallies have been converted. */
  write: <T>(work: (write: Write) => Promise<T>) => Promise<T>;
  close(): Promise<void>;
}

export function openClickLog(dataDir: string): ClickLog {
  const sqlite = openDatabase(join(dataDir, 'clicks.db'));
  migrate(sqlite, linkSchema);
  const file = join(dataDir, 'clicks.duckdb');
  const database = createLogDatabase(file);
  const [changes, totals] = [openLinkChanges(sqlite), openTotals(sqlite)];
  let state: Write['state'] | null = null;

  async function start({ connection, appender }: Writer): Promise<Write> {
    if (state) return { connection, appender, changes, totals, state };
    const write = { connection, appender, changes, totals, state: await readState(connection, changes) };
    if (holdsTallies(sqlite)) await convertTallies(sqlite, (records) => loadRecords(write, records));
    state = write.state;
    return write;
  }

  const { write } = reportingOutages<Pick<ClickLog, 'write'>>({
    write: (work) =>
      database.write(async (writer) => {
        try {
          return await work(await start(writer));
        } catch (error) {
          // The write may have been stored all the same, so what memory holds is read from the files again.
          state = null;
          totals.forgetGains();
          throw error;
        }
      }),
  });

  return {
    file,
    database,
    changes,
    totals,
    write,
    async close() {
      await database.close();
      sqlite.close();
    },
  };
}
