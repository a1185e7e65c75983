import { stringify } from 'csv-stringify/sync';

/** The one CSV writer, so that no download holds a cell that a spreadsheet would run as a formula. */
export function writeCsv(rows: (string | number)[][]): string {
  return stringify(rows, {
    record_delimiter: '\r\n',
    escape_formulas: true,
    // Unquoted, `a;=1+1` is two cells to a spreadsheet that also splits at semicolons, and the second is a formula.
    quoted_match: /[;\s]/,
  });
}
