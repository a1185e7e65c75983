import { QUARTER_HOUR_MS, type ClickBatch } from '@shorthop/contracts';
import { unlessDuplicate } from '@shorthop/platform/mongo';
import { rowsOfBatch, type ClickRow } from '../click-row';
import { rowsOfTally, type CountRecord } from '../format-1';
import {
  DOCUMENTS_PER_CALL,
  groupBy,
  inChunks,
  readState,
  type ClickLog,
  type MarkDocument,
} from './collections';
import { applyLinkChanges } from './link-changes';
import { byMonth, createMonth, rowsIn } from './months';
import { MINUTE, monthOf, periodAt } from './periods';
import { documentOf, idOf, MAX_POSITION, timeOf, type RowKey } from './row-documents';
import { invalidateSummaries, requestSummaries } from './summaries';

/** Names one tally of format 1 that had taken a producer's batch which others had not. */
export const tallyMarkId = (producer: string, linkId: string, quarter: number): string =>
  `${producer} ${quarter} ${linkId}`;

/** For incremental backups. */
async function noteMinutes({ guard, minutes }: ClickLog, rows: RowKey[]): Promise<void> {
  const starts = new Set(rows.map(({ _id }) => periodAt(MINUTE, timeOf(_id)).from));
  const update = { $currentDate: { writeTs: { $type: 'timestamp' as const } } };
  const upserts = [...starts].map((_id) => ({ updateOne: { filter: { _id }, update, upsert: true } }));
  if (upserts.length > 0) await guard(() => minutes.bulkWrite(upserts, { ordered: false }));
}

/** Safe to repeat after a failure at any step: a row that is there already still goes through the later ones. */
export async function writeRows(log: ClickLog, rows: ClickRow[]): Promise<void> {
  for (const chunk of inChunks(rows)) {
    const { months, cutoff } = await readState(log);
    const documents = chunk.filter(({ at }) => at >= cutoff).map(documentOf);
    for (const [month, ofMonth] of byMonth(documents)) {
      if (!months.includes(month)) await createMonth(log, month);
      await log.guard(() => unlessDuplicate(rowsIn(log, month).insertMany(ofMonth, { ordered: false })));
    }
    await noteMinutes(log, documents);
    await invalidateSummaries(log, documents);
    await requestSummaries(log, documents);
    await applyLinkChanges(log, documents);
  }
}

/** Each tally takes the place of any earlier one of its link and quarter hour. */
export async function writeTallies(log: ClickLog, tallies: CountRecord[]): Promise<void> {
  const newest = new Map(tallies.map((tally) => [`${tally.startsAt} ${tally.linkId}`, tally]));
  const rows = [...newest.values()].flatMap(rowsOfTally);
  const firstRows = rows.filter(({ position }) => position === 0);
  for (const [month, ofMonth] of groupBy(firstRows, ({ at }) => monthOf(at))) {
    const deletions = ofMonth.map((row) => ({
      deleteMany: {
        filter: {
          link: row.linkId,
          _id: { $gte: idOf(row), $lte: idOf({ ...row, position: MAX_POSITION }) },
        },
      },
    }));
    await log.guard(() => rowsIn(log, month).bulkWrite(deletions, { ordered: false }));
  }
  await writeRows(log, rows);
}

async function readMarks({ guard, marks }: ClickLog, ids: string[]): Promise<Map<string, MarkDocument>> {
  const found = await guard(() => marks.find({ _id: { $in: [...new Set(ids)] } }).toArray());
  return new Map(found.map((mark) => [mark._id, mark]));
}

async function withoutTallied(log: ClickLog, rows: ClickRow[]): Promise<ClickRow[]> {
  const markIdOf = ({ producer, linkId, at }: ClickRow): string =>
    tallyMarkId(producer, linkId, Math.floor(at / QUARTER_HOUR_MS));
  const marks = await readMarks(log, rows.map(markIdOf));
  return rows.filter((row) => row.sequence > (marks.get(markIdOf(row))?.sequence ?? 0));
}

export async function appendBatches(log: ClickLog, batches: ClickBatch[]): Promise<void> {
  const marks = await readMarks(
    log,
    batches.map(({ producer }) => producer),
  );
  const rows: ClickRow[] = [];
  for (const batch of batches) {
    const { sequence = 0, partlyUpTo = 0 } = marks.get(batch.producer) ?? {};
    if (batch.sequence <= sequence) continue;
    const ofBatch = rowsOfBatch(batch);
    rows.push(...(batch.sequence <= partlyUpTo ? await withoutTallied(log, ofBatch) : ofBatch));
    // A consumer that is catching up brings many batches, whose rows would not all fit in memory.
    if (rows.length >= 5 * DOCUMENTS_PER_CALL) await writeRows(log, rows.splice(0));
  }
  await writeRows(log, rows);
}
