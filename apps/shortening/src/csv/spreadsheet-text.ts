const FORMULA = /^[\s=+\-@＝＋－＠]/;
const NUMBER_DATE_OR_FLAG = /^(?:[.$€£(]?\d[\d\s.,:/%)e+-]*|true|false)$/i;
const DATE_WITH_MONTH =
  /^(?=.*\d)[\d ,./-]*(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}[\d ,./-]*$/i;

export function wouldNotStayText(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || NUMBER_DATE_OR_FLAG.test(bare) || DATE_WITH_MONTH.test(bare);
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula or turn into a number or a date. */
export function guardText(text: string): string {
  return wouldNotStayText(text) ? `'${text}` : text;
}

/** Undoes `guardText`, and leaves any other apostrophe alone. */
export function unguardText(cell: string): string {
  return cell.startsWith("'") && wouldNotStayText(cell) ? cell.slice(1) : cell;
}
