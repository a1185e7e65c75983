import { fieldProblem, MAX_IMPORT_ROWS } from '@shorthop/contracts';
import { Cells } from './cells';
import { createDateOrderFinder, type DateOrder, type DateOrderFinder } from './dates';
import type { Table } from './table';

const DATE_FIELDS = ['createdAt', 'updatedAt', 'expiresAt', 'deletedAt', 'blockedAt'] as const;

export interface Survey {
  rowCount: number;
  dateOrder: DateOrder | undefined;
}

/** Reads the whole table once, so that whatever refuses the file does so before anything is written. */
export async function surveyTable(
  table: Table,
  givenOrder: DateOrder | undefined,
  signal: AbortSignal,
): Promise<Survey> {
  const dateFields = givenOrder ? [] : DATE_FIELDS.filter((field) => field in table.layout.columns);
  const finder: DateOrderFinder = createDateOrderFinder();
  let rowCount = 0;
  for await (const row of table.rows()) {
    signal.throwIfAborted();
    if (++rowCount > MAX_IMPORT_ROWS) {
      const cause = `has over ${MAX_IMPORT_ROWS.toLocaleString('en')} rows. Split it and import each part.`;
      throw fieldProblem('body_too_large', 'file', cause);
    }
    const cells = new Cells(row, table.layout);
    for (const field of dateFields) finder.see(cells.text(field), row.line);
  }
  return { rowCount, dateOrder: givenOrder ?? finder.settle() };
}
