import { once } from 'node:events';
import { PassThrough } from 'node:stream';
import type { DuckDBConnection } from '@duckdb/node-api';
import type { Dataset } from '@shorthop/platform';
import { DATASET_NAME, type ClickRecord } from '../records';
import type { ClickLog } from './click-log';
import { ROW_COLUMNS } from './schema';
import { query, queryInPages } from './sql';
import { loadRecords } from './writes';

async function* logRecords(connection: DuckDBConnection, since: number): AsyncIterable<ClickRecord[]> {
  // Rows lie before the cutoff only if it was set under a wrong clock, and a restore must keep them.
  yield* queryInPages(
    connection,
    `SELECT 'cutoff' AS kind, least(cutoff, (SELECT min(clicked_at) FROM clicks))::DOUBLE AS before
     FROM state WHERE cutoff > 0`,
  );
  yield* queryInPages(
    connection,
    `SELECT 'dropped' AS kind, link AS "linkId", workspace AS "workspaceId", clicks::DOUBLE AS clicks
     FROM dropped WHERE written > ${since}`,
  );
  yield* queryInPages(connection, `SELECT ${ROW_COLUMNS} FROM clicks WHERE written > ${since}`);
}

async function* dump({ database, changes, write }: ClickLog, since: number): AsyncIterable<ClickRecord[]> {
  // Finishes the conversion of format 1, if that is due.
  await write(async () => undefined);
  const pages = new PassThrough({ objectMode: true, highWaterMark: 1 });
  const readerLeft = new AbortController();
  const { signal } = readerLeft;
  const reading = database.read(signal, async (connection) => {
    for await (const page of logRecords(connection, since)) {
      if (!pages.write(page)) await once(pages, 'drain', { signal });
    }
  });
  const ended = reading.then(
    () => pages.end(),
    (error: unknown) => pages.destroy(error as Error),
  );
  try {
    yield* pages as AsyncIterable<ClickRecord[]>;
  } finally {
    readerLeft.abort();
    await ended;
  }
  // Last, so that they cover every link that was erased or moved while its rows were read.
  yield* changes.records(since);
}

export function createDuckDbDataset(log: ClickLog): Dataset {
  return {
    name: DATASET_NAME,
    kind: 'changes',
    mark: () => log.write(async ({ state }) => state.lastWrite),
    dump: (since) => dump(log, since ?? -1),
    load: (records) => log.write((write) => loadRecords(write, records as ClickRecord[])),
    isEmpty: () =>
      log.write(async ({ connection, changes }) => {
        const rows = await query(connection, 'SELECT 1 FROM clicks UNION ALL SELECT 1 FROM dropped LIMIT 1');
        return rows.length === 0 && changes.isEmpty();
      }),
  };
}
