import type { Db, ObjectId } from 'mongodb';
import { countRecordOf, type StoredTally } from '../format-1';
import { openUnguarded, pagesOf, type ClickLog } from './collections';
import { eraseLinks } from './link-changes';
import { tallyMarkId, writeTallies } from './write-rows';

interface TallyDocument extends StoredTally {
  _id: string;
  span: number;
  /** The newest batch that it holds of each producer whose batches were under way at its last write. */
  marks: [producer: string, sequence: number][];
  revision: ObjectId;
  /** Set here. Format 1 replaces the whole document when it adds to it, which takes this away again. */
  converted?: true;
}

const [TALLIES, ERASED, PRODUCERS] = ['click_tallies', 'click_erased_links', 'click_producers'];
export const FORMAT_1_COLLECTIONS = [TALLIES, ERASED, PRODUCERS, 'click_restoring'];

/** Returns the sequence up to which every tally holds each producer's batches. */
async function convertProducers(log: ClickLog): Promise<Map<string, number>> {
  const found = await log.db.collection<{ _id: string; sequence: number }>(PRODUCERS).find().toArray();
  // "(restore)" is no producer.
  const updates = found
    .filter(({ _id }) => !_id.startsWith('('))
    .map(({ _id, sequence }) => ({
      updateOne: { filter: { _id }, update: { $max: { sequence } }, upsert: true },
    }));
  if (updates.length > 0) await log.marks.bulkWrite(updates);
  return new Map(found.map(({ _id, sequence }) => [_id, sequence]));
}

/** A consumer that was stopped part of the way has added its last batches to some tallies, and not to others. */
async function convertMarks(
  log: ClickLog,
  tallies: TallyDocument[],
  settled: Map<string, number>,
): Promise<void> {
  const updates = tallies.flatMap(({ subject, start, marks }) =>
    marks
      .filter(([producer, sequence]) => !producer.startsWith('(') && sequence > (settled.get(producer) ?? 0))
      .flatMap(([producer, sequence]) => [
        { filter: { _id: tallyMarkId(producer, subject, start) }, update: { $max: { sequence } } },
        { filter: { _id: producer }, update: { $max: { sequence: 0, partlyUpTo: sequence } } },
      ]),
  );
  if (updates.length > 0)
    await log.marks.bulkWrite(updates.map((one) => ({ updateOne: { ...one, upsert: true } })));
}

/**
 * Turns format 1's tallies into rows. A tally is ticked off once its rows are stored, so another run, after a kill or
 * after the older release has counted more, takes only what is left.
 */
export async function convertTallies(db: Db): Promise<void> {
  const log = openUnguarded(db);
  const settled = await convertProducers(log);
  const tallies = db.collection<TallyDocument>(TALLIES);
  // Links' quarter hours. The other tallies are sums of those.
  const left = tallies.find({ span: 1, subject: { $not: /^@/ }, converted: { $exists: false } });
  for await (const page of pagesOf(log, left)) {
    await writeTallies(log, page.map(countRecordOf));
    await convertMarks(log, page, settled);
    const ticks = page.map(({ _id, subject, revision }) => ({
      updateOne: { filter: { _id, subject, revision }, update: { $set: { converted: true as const } } },
    }));
    await tallies.bulkWrite(ticks, { ordered: false });
  }

  const erased = db.collection<{ _id: string; converted?: true }>(ERASED);
  for await (const page of pagesOf(log, erased.find({ converted: { $exists: false } }))) {
    const linkIds = page.map(({ _id }) => _id);
    await eraseLinks(log, linkIds);
    await erased.updateMany({ _id: { $in: linkIds } }, { $set: { converted: true } });
  }
}
