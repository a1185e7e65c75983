import { columnsOf, type Columns } from './columns';
import { badFile, quoted } from './refusals';
import { splitLine } from './rows';

const MAX_LINES_ABOVE_HEADER = 50;
// A tab comes first and so wins for a single column, where it leaves the commas in a URL alone.
const DELIMITERS = ['\t', ',', ';', '|'];
const LONE_URL = /^"?(?:https?:\/\/|mailto:|tel:|[\w-]+(?:\.[\w-]+)*\.[a-z]{2,}(?=[/:?"]|$))\S*$/i;
const URL_START = /^(?:https?:\/\/|[\w.-]+\.[a-z]{2,}\/)/i;

/** Where the table is in a file, and what its columns hold. */
export interface Layout {
  delimiter: string;
  columns: Columns;
  /** The headings as written; none for a bare list of URLs. */
  header: string[];
  /** The first line below the header, and how many characters come before it. */
  firstLine: number;
  offset: number;
}

const fieldCount = (layout: Layout): number => Object.keys(layout.columns).length;

function findHeader(lines: string[]): Layout | undefined {
  let best: Layout | undefined;
  let offset = 0;
  for (const [index, line] of lines.entries()) {
    offset += line.length;
    for (const delimiter of DELIMITERS) {
      const header = splitLine(line, delimiter).map((cell) => cell.trim());
      // A row of links may hold words that are headings too, as `?fields=id,url` does.
      if (header.some((cell) => URL_START.test(cell))) continue;
      const layout = { delimiter, columns: columnsOf(header), header, firstLine: index + 2, offset };
      const lead = fieldCount(layout) - (best ? fieldCount(best) : 0);
      const splitsFurther = best?.offset === offset && header.length > best.header.length;
      if (lead > 0 || (lead === 0 && splitsFurther)) best = layout;
    }
  }
  return best;
}

function asBareList(lines: string[]): Layout | undefined {
  const urls = lines.filter((line) => LONE_URL.test(line.trim()));
  // With a separator on every line, these are columns without headings.
  if (urls.every((url) => /[,;|]/.test(url))) return undefined;
  return { delimiter: '\t', columns: { destination: 0 }, header: [], firstLine: 1, offset: 0 };
}

/** Finds the header among the first lines of a file: the one that names the most columns we know. */
export function findLayout(headText: string): Layout {
  const lines = headText.split(/(?<=\n|\r(?!\n))/, MAX_LINES_ABOVE_HEADER + 1);
  const layout = findHeader(lines) ?? asBareList(lines);
  if (layout) return layout;

  const firstLine = lines.find((line) => line.trim() !== '');
  if (firstLine === undefined) throw badFile('is empty. Export the links again and import that file.');
  if (firstLine.includes('\0')) throw badFile('is not CSV text. Save it as "CSV UTF-8" and import that.');
  throw badFile(
    `is not a CSV file of links: no heading names the destinations. It starts with ${quoted(firstLine.trim())}. ` +
      'Head their column "URL", "Long URL" or "Destination".',
  );
}
