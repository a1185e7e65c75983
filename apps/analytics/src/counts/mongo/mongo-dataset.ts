import type { ClickRecord, CountRecord } from '@shorthop/contracts';
import type { Dataset } from '@shorthop/platform';
import { clusterTimeMark, timestampOfMark } from '@shorthop/platform/mongo';
import type { FindCursor } from 'mongodb';
import { DATASET_NAME, fromCountRecord, inPages, toCountRecord } from '../records';
import { idOf, QUARTER } from '../roll-ups';
import { parseTally, serializeTally, subtractTally } from '../tally';
import { addChanges } from './add-changes';
import {
  DOCUMENTS_PER_CALL,
  keyOf,
  NOT_EMPTIED,
  readTallies,
  type ClickCollections,
  type Mark,
} from './collections';
import { eraseLinks, sweepErased } from './erasure';
import { settle } from './settled';

/** Pages of a backup are added like batches, by a producer that no message can name. */
const RESTORER = '(restore)';
/** A backup may scan a long way between the documents that it wants. */
const SCAN_DEADLINE_MS = 55_000;

export function createMongoDataset(collections: ClickCollections): Dataset {
  const { mongo, tallies, erased, producers, restoring } = collections;

  async function* scan<Found>(cursor: FindCursor<Found>): AsyncIterable<Found> {
    cursor.batchSize(DOCUMENTS_PER_CALL);
    try {
      while (await mongo.guard(() => cursor.hasNext(), SCAN_DEADLINE_MS))
        yield* cursor.readBufferedDocuments();
    } finally {
      await cursor.close();
    }
  }

  async function* recordsOf(since: number | null): AsyncIterable<ClickRecord> {
    const changed = since === null ? {} : { writeTs: { $gt: timestampOfMark(since) } };
    const sequences = new Map<string, number>();
    const note = ([producer, sequence]: Mark): void => {
      sequences.set(producer, Math.max(sequence, sequences.get(producer) ?? 0));
    };

    for await (const document of scan(
      tallies.find({ span: QUARTER, ...changed, subject: { $not: /^@/ }, ...NOT_EMPTIED }),
    )) {
      document.marks.forEach(note);
      yield toCountRecord(keyOf(document), parseTally(document));
    }
    for await (const { _id } of scan(erased.find(changed))) yield { kind: 'erased', linkId: _id };
    // Read last, so that they cover every batch that was counted while the scan went on.
    for await (const { _id, sequence } of scan(producers.find())) note([_id, sequence]);
    sequences.delete(RESTORER);
    for (const [producer, sequence] of sequences) yield { kind: 'producer', producer, sequence };
  }

  /** Once the quarter hours have a page, only its stored gains can tell an interrupted restore what the roll-ups lack. */
  async function finishPage(): Promise<void> {
    const page = await mongo.guard(() => restoring.findOne());
    if (!page) return;
    const { mark, gains } = page;
    await addChanges(
      collections,
      gains.map(({ key, added }) => ({ key, firstSequence: mark[1], mark, added: parseTally(added) })),
    );
    await mongo.guard(() => restoring.deleteOne({ _id: page._id }));
  }

  async function loadCounts(records: CountRecord[]): Promise<void> {
    await finishPage();
    const newest = [
      ...new Map(records.map(fromCountRecord).map((count) => [idOf(count.key), count])).values(),
    ];
    const stored = await readTallies(
      collections,
      newest.map(({ key }) => key),
    );
    const restorer = await mongo.guard(() => producers.findOne({ _id: RESTORER }));
    const mark: Mark = [RESTORER, (restorer?.sequence ?? 0) + 1];
    const gains = newest.map(({ key, tally }) => {
      // Counts only grow, so replacing one is adding what it has gained.
      const earlier = stored.get(idOf(key));
      if (earlier) subtractTally(tally, parseTally(earlier));
      return { key, added: serializeTally(tally) };
    });
    await mongo.guard(() => restoring.insertOne({ mark, gains }));
    await finishPage();
    await sweepErased(
      collections,
      records.map(({ linkId }) => linkId),
    );
  }

  return {
    name: DATASET_NAME,
    kind: 'changes',
    mark: (overlapMs) => clusterTimeMark(mongo, overlapMs),
    dump: (since) => inPages(recordsOf(since)),
    async load(page) {
      const records = page as ClickRecord[];
      await loadCounts(records.filter((record) => record.kind === 'count'));
      await eraseLinks(
        collections,
        records.flatMap((record) => (record.kind === 'erased' ? [record.linkId] : [])),
      );
      await settle(
        collections,
        records.flatMap((record): Mark[] =>
          record.kind === 'producer' ? [[record.producer, record.sequence]] : [],
        ),
      );
    },
    async isEmpty() {
      const found = await mongo.guard(() =>
        Promise.all([tallies.findOne(), erased.findOne(), producers.findOne()]),
      );
      return found.every((document) => document === null);
    },
  };
}
