import { tagsSchema, titleSchema } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import { DAY_MS } from '@shorthop/platform';
import { OPTION_COLUMNS, type CsvOptions } from '../option-cells';
import { readTags } from '../tag-cell';
import { readAddresses, type Address } from './addresses';
import { Cells } from './cells';
import type { DateReader } from './dates';
import type { Layout } from './layout';
import { quoted, Rejection } from './refusals';
import { readRestrictions, type Restrictions } from './restrictions';
import type { Row } from './rows';
import { readBySchema, readCount, readWord, tidyText } from './values';

/** What a row says. Its destinations and codes are as written, and yet to be checked. */
export interface Entry extends Restrictions, Pick<Link, 'isAlias' | 'title' | 'tags'> {
  options: CsvOptions;
  addresses: Address[];
  longUrl: string;
  clicks: number;
  createdAt: number | null;
  updatedAt: number | null;
}

export const isEmptyRow = (row: Row): boolean => row.cells.every((cell) => cell.trim() === '');

function checkShape({ cells, line, lastLine }: Row, layout: Layout): Rejection | undefined {
  if (lastLine > line && cells.some((cell) => /^".*[\r\n]/.test(cell))) {
    return new Rejection(`a quote (") is not closed, so lines ${line} to ${lastLine} were read as one row`);
  }
  const width = Math.max(1, layout.header.length);
  if (cells.length > width && cells.slice(width).some((cell) => cell.trim() !== '')) {
    return new Rejection(
      'the row has more cells than the header; put quotes around a value with a separator',
    );
  }
  return undefined;
}

function readLabels(cells: Cells): Pick<Link, 'title' | 'tags'> {
  const [title = '', tags = ''] = (['title', 'tags'] as const).map((field) =>
    cells.isOwnExport ? cells.verbatim(field) : tidyText(cells.text(field)),
  );
  return {
    title: title === '' ? null : cells.accept('title', readBySchema(titleSchema, title)),
    tags: (tags === '' ? null : cells.accept('tags', readBySchema(tagsSchema, readTags(tags)))) ?? [],
  };
}

function readOptions(cells: Cells): CsvOptions {
  const values = OPTION_COLUMNS.map(({ key, read, empty }) => [key, cells.value(key, read) ?? empty]);
  return Object.fromEntries(values) as CsvOptions;
}

export function readEntry(row: Row, layout: Layout, readDate: DateReader, now: number): Entry | Rejection {
  const misshapen = checkShape(row, layout);
  if (misshapen) return misshapen;

  const cells = new Cells(row, layout);
  const readPastDate: DateReader = (cell) => {
    const time = readDate(cell);
    // A day's grace, since a date without a zone may be read in the wrong one.
    return typeof time === 'number' && time > now + DAY_MS
      ? new Rejection(`${quoted(cell)} is in the future`)
      : time;
  };
  const longUrl = cells.text('destination');
  if (longUrl === '') cells.reject('destination', 'is empty');
  // The URL parser would drop the break, and join two URLs into one.
  if (/[\r\n\t]/.test(longUrl)) cells.reject('destination', 'holds a line break or a tab; give one URL');
  if (longUrl.includes('\uFFFD'))
    cells.reject('destination', 'has a damaged character; save the file as UTF-8');

  const entry: Entry = {
    longUrl,
    ...readRestrictions(cells, readDate),
    ...readLabels(cells),
    addresses: readAddresses(cells),
    isAlias: readWord(cells.text('match')) === 'alias',
    clicks: cells.value('clicks', readCount) ?? 0,
    createdAt: cells.value('createdAt', readPastDate),
    updatedAt: cells.value('updatedAt', readPastDate),
    options: readOptions(cells),
  };
  return cells.rejection ?? entry;
}
