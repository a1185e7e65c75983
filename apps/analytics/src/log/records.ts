import type { LinkMove } from '@shorthop/contracts';
import type { ClickRow } from './click-row';
import type { CountRecord } from './format-1';

export const DATASET_NAME = 'clicks';

/**
 * What a backup holds of the click log. Records may be loaded in any order and more than once, with the same result.
 * Link totals are left out, since they follow from the rows and the `dropped` records.
 */
export type ClickRecord =
  | ClickRow
  | { kind: 'erased'; linkId: string }
  | ({ kind: 'moved' } & LinkMove)
  /** Rows from before this time were dropped for their age. The latest time wins. */
  | { kind: 'cutoff'; before: number }
  /** All the clicks by people that a link has lost to the cutoff. The highest number wins. */
  | { kind: 'dropped'; linkId: string; workspaceId: string | null; clicks: number }
  /** Format 1's tallies hold this producer's batches up to `sequence`, so those are refused. The highest wins. */
  | { kind: 'producer'; producer: string; sequence: number }
  /** Only in format 1's backups, and bound to their order: it replaces the rows of an earlier one of its link and time. */
  | CountRecord;

export function isRow(record: ClickRecord): record is ClickRow {
  return record.kind === 'click' || record.kind === 'tally' || record.kind === 'mixed';
}

export function recordsOfKind<Kind extends ClickRecord['kind']>(
  records: ClickRecord[],
  kind: Kind,
): Extract<ClickRecord, { kind: Kind }>[] {
  return records.filter((record): record is Extract<ClickRecord, { kind: Kind }> => record.kind === kind);
}
