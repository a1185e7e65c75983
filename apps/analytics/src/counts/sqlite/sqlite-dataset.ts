import type { ClickRecord, ErasedRecord, ProducerRecord } from '@shorthop/contracts';
import type { Dataset } from '@shorthop/platform';
import { openDatabase, type Database } from '@shorthop/platform/sqlite';
import { DATASET_NAME, fromCountRecord, inPages, toCountRecord } from '../records';
import { QUARTER, type TallyKey } from '../roll-ups';
import { addTally, parseTally, subtractTally, type StoredTally } from '../tally';
import { openJournal } from './journal';
import { openTallyTable, type TallyTable } from './tally-table';

/** The journal's clicks, each quarter hour together with what the table holds of it. */
function* unfoldedRecords(snapshot: Database): Iterable<ClickRecord> {
  const table = openTallyTable(snapshot);
  const indexes = openJournal(snapshot, table).unfolded();
  for (const subject of new Set(indexes.flatMap((index) => index.linkIds()))) {
    if (table.isErased(subject)) continue;
    const owner = indexes.map((index) => index.ownerOf(subject)).find((id) => id !== null) ?? null;
    const added = indexes.flatMap((index) => [...index.tallies(subject)]);
    for (const start of new Set(added.map(([quarter]) => quarter))) {
      const key = { subject, owner, span: QUARTER, start };
      const sum = table.read(key);
      for (const [quarter, tally] of added) if (quarter === start) addTally(sum, tally);
      yield toCountRecord(key, sum);
    }
  }
}

function* recordsOf(file: string, since: number): Iterable<ClickRecord> {
  // A connection of its own sees one moment throughout, while the server goes on folding.
  const snapshot = openDatabase(file);
  try {
    snapshot.exec('BEGIN');
    const counts = snapshot.prepare<[number], StoredTally & TallyKey>(
      `SELECT * FROM tallies WHERE span = ${QUARTER} AND written_at > ? AND subject NOT LIKE '@%'`,
    );
    for (const row of counts.iterate(since)) yield toCountRecord(row, parseTally(row));
    yield* unfoldedRecords(snapshot);
    yield* snapshot
      .prepare<[number], ErasedRecord>(
        `SELECT 'erased' AS kind, link AS linkId FROM erased_links WHERE written_at > ?`,
      )
      .iterate(since);
    yield* snapshot.prepare<[], ProducerRecord>(`SELECT 'producer' AS kind, * FROM producers`).iterate();
  } finally {
    snapshot.close();
  }
}

export function createSqliteDataset(database: Database, file: string, table: TallyTable): Dataset {
  const replaceProducer = database.prepare('REPLACE INTO producers VALUES (?, ?)');
  const selectLastWrite = database.prepare('SELECT written_at FROM last_write').pluck();
  const selectAny = database.prepare(
    'SELECT 1 FROM tallies UNION ALL SELECT 1 FROM erased_links UNION ALL SELECT 1 FROM producers LIMIT 1',
  );

  return {
    name: DATASET_NAME,
    kind: 'changes',
    mark: async () => selectLastWrite.get() as number,
    dump: (since) => inPages(recordsOf(file, since ?? -1)),
    async load(page) {
      const records = page as ClickRecord[];
      table.write((writer) => {
        for (const record of records) {
          if (record.kind === 'producer') replaceProducer.run(record.producer, record.sequence);
          if (record.kind !== 'count' || table.isErased(record.linkId)) continue;
          // Counts only grow, so replacing one is adding what it has gained.
          const { key, tally } = fromCountRecord(record);
          subtractTally(tally, writer.read(key));
          writer.add(key, tally);
        }
        writer.erase(records.flatMap((record) => (record.kind === 'erased' ? [record.linkId] : [])));
      });
    },
    isEmpty: async () => selectAny.get() === undefined,
  };
}
