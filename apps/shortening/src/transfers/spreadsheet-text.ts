const FORMULA = /^[\s=+\-@＝＋－＠]/;
const NUMBER_DATE_OR_FLAG = /^(?:[.$€£(]?\d[\d\s.,:/%)e+-]*|true|false)$/i;

function wouldNotStayText(text: string): boolean {
  const bare = text.replace(/^'+/, '');
  return FORMULA.test(bare) || NUMBER_DATE_OR_FLAG.test(bare);
}

/** Puts an apostrophe before text that a spreadsheet would run as a formula or turn into a number. */
export function guardText(text: string): string {
  return wouldNotStayText(text) ? `'${text}` : text;
}

/** Undoes `guardText`, and leaves any other apostrophe alone. */
export function unguardText(cell: string): string {
  return cell.startsWith("'") && wouldNotStayText(cell) ? cell.slice(1) : cell;
}
