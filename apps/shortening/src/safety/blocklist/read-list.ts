import { readFile } from 'node:fs/promises';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createEntrySetBuilder, type EntrySet } from './entry-set';
import { parseLine } from './parse-line';

const LINES_A_TURN = 1000;
const SKIPPED_LINES_NAMED = 10;

export interface List {
  entries: EntrySet;
  count: number;
  /** Lines that were not understood, and the numbers of the first few. */
  skipped: { count: number; lines: number[] };
}

export async function readList(file: string): Promise<List> {
  const { legacyHookDecode } = await import('@exodus/bytes/encoding-lite.js');
  const text = legacyHookDecode(await readFile(file));
  const builder = createEntrySetBuilder();
  const skipped: List['skipped'] = { count: 0, lines: [] };
  let count = 0;
  let lineNumber = 0;

  for (const [, line = ''] of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    // This thread has requests to answer meanwhile.
    if (++lineNumber % LINES_A_TURN === 0) await nextTurn();
    const entries = parseLine(line);
    if (!entries && ++skipped.count <= SKIPPED_LINES_NAMED) skipped.lines.push(lineNumber);
    for (const entry of entries ?? []) builder.add(entry);
    count += entries?.length ?? 0;
  }
  return { entries: builder.build(), count, skipped };
}
