import type { ClickBatch } from '@shorthop/contracts';
import { log } from '@shorthop/platform';
import { openDatabase, type Database } from '@shorthop/platform/sqlite';
import { rowsOfBatch } from '../click-row';
import { countRecordOf, type StoredTally } from '../format-1';
import type { ClickRecord } from '../records';

const RECORDS_PER_PAGE = 10_000;

export function holdsTallies(sqlite: Database): boolean {
  return sqlite.prepare(`SELECT 1 FROM sqlite_schema WHERE name = 'tallies'`).get() !== undefined;
}

function* recordsOf(sqlite: Database): Iterable<ClickRecord> {
  const tallies = sqlite.prepare<[], StoredTally>(
    `SELECT * FROM tallies WHERE span = 1 AND subject NOT LIKE '@%' ORDER BY start`,
  );
  for (const tally of tallies.iterate()) yield countRecordOf(tally);

  // The journal held the newest batches. They were added to the tallies link by link, and `fold` says how far that got.
  const fold = sqlite.prepare<[], { last_batch: number; last_link: string }>('SELECT * FROM fold').get();
  const journal = sqlite.prepare<[], { id: number; batch: string }>('SELECT * FROM journal ORDER BY id');
  for (const { id, batch } of journal.iterate()) {
    const rows = rowsOfBatch(JSON.parse(batch) as ClickBatch);
    yield* fold && id <= fold.last_batch ? rows.filter(({ linkId }) => linkId > fold.last_link) : rows;
  }
}

/** Loads format 1's counts into the log, and only then drops them. A conversion that was killed starts over. */
export async function convertTallies(
  sqlite: Database,
  load: (records: ClickRecord[]) => Promise<void>,
): Promise<void> {
  // A connection of its own, because `load` writes through the other.
  const reader = openDatabase(sqlite.name);
  let page: ClickRecord[] = [];
  let converted = 0;
  try {
    for (const record of recordsOf(reader)) {
      if (converted++ === 0)
        log.info('converting the statistics to the click log; redirects go on meanwhile');
      if (page.push(record) < RECORDS_PER_PAGE) continue;
      await load(page);
      page = [];
    }
    await load(page);
  } finally {
    reader.close();
  }
  sqlite.transaction(() => sqlite.exec('DROP TABLE tallies; DROP TABLE journal; DROP TABLE fold'))();
  if (converted > 0) sqlite.exec('VACUUM');
}
