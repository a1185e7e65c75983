import { SECOND_MS } from '@shorthop/platform';
import { maxTimeMS } from '@shorthop/platform/mongo';
import type { Filter } from 'mongodb';
import { inChunks, type ClickLog } from './collections';
import { byMonth, rowsIn } from './months';
import type { RowDocument, RowKey } from './row-documents';
import { invalidateSummaries, requestSummaries } from './summaries';

/** Longer than the change itself may take. */
const HOLD_MS = 10 * SECOND_MS;

/**
 * Summaries are invalidated beforehand too, and held back for a while. After a crash in the middle, the changed rows
 * could no longer tell which summaries had counted them.
 */
export async function withInvalidation(
  log: ClickLog,
  rows: RowKey[],
  change: () => Promise<void>,
): Promise<void> {
  await invalidateSummaries(log, rows, HOLD_MS);
  await change();
  await invalidateSummaries(log, rows);
}

function filtersOf(rows: RowKey[]): { month: number; filter: Filter<RowDocument> }[] {
  return [...byMonth(rows)].flatMap(([month, ofMonth]) =>
    inChunks(ofMonth).map((chunk) => ({ month, filter: { _id: { $in: chunk.map(({ _id }) => _id) } } })),
  );
}

/** Call it inside `withInvalidation`. */
export async function deleteRows(log: ClickLog, rows: RowKey[]): Promise<void> {
  for (const { month, filter } of filtersOf(rows))
    await log.guard(() => rowsIn(log, month).deleteMany(filter, { maxTimeMS }));
}

/** Returns the rows as they now are. */
export async function moveRows(log: ClickLog, rows: RowKey[], workspace: string): Promise<RowKey[]> {
  const moved = rows.map(({ _id, link }) => ({ _id, link, workspace }));
  await requestSummaries(log, moved);
  await withInvalidation(log, [...rows, ...moved], async () => {
    for (const { month, filter } of filtersOf(rows))
      await log.guard(() => rowsIn(log, month).updateMany(filter, { $set: { workspace } }, { maxTimeMS }));
  });
  return moved;
}
