import { unguardText } from '../../csv/spreadsheet-text';
import type { Field } from './columns';
import type { Layout } from './layout';
import { Rejection } from './refusals';
import type { Row } from './rows';
import { isBlank, tidyText } from './values';

/** The cells of one row, by field. A column that the file lacks reads as empty. */
export class Cells {
  /** The first thing found wrong with the row. */
  rejection: Rejection | undefined;

  constructor(
    private readonly row: Row,
    private readonly layout: Layout,
  ) {}

  /** Shorthop's export holds text exactly as it was stored. */
  get isOwnExport(): boolean {
    return this.layout.columns.match !== undefined;
  }

  verbatim(field: Field): string {
    const column = this.layout.columns[field];
    return column === undefined ? '' : unguardText(this.row.cells[column] ?? '');
  }

  text(field: Field): string {
    return this.verbatim(field).trim();
  }

  /** Whether the row stops before a column that the file has. */
  endsBefore(field: Field): boolean {
    return (this.layout.columns[field] ?? -1) >= this.row.cells.length;
  }

  /** Null for a blank cell, and for a bad one, which rejects the row. */
  value<T>(field: Field, read: (cell: string) => T | Rejection): T | null {
    const cell = this.text(field);
    return isBlank(cell) ? null : this.accept(field, read(cell));
  }

  accept<T>(field: Field, value: T | Rejection): T | null {
    if (!(value instanceof Rejection)) return value;
    this.reject(field, value.reason);
    return null;
  }

  reject(field: Field, reason: string): void {
    const heading = tidyText(this.layout.header[this.layout.columns[field] ?? -1] ?? 'URL');
    this.rejection ??= new Rejection(`${heading}: ${reason}`);
  }
}
