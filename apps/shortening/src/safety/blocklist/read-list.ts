import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { createEntrySetBuilder, type EntrySet } from './entry-set';
import { parseLine } from './parse-line';

const SKIPPED_LINES_NAMED = 10;

export interface List {
  entries: EntrySet;
  count: number;
  /** Lines that were not understood, and the numbers of the first few. */
  skipped: { count: number; lines: number[] };
}

async function* textOf(file: string): AsyncIterable<string> {
  const { getBOMEncoding } = await import('@exodus/bytes/encoding-lite.js');
  let decoder: InstanceType<typeof TextDecoder> | undefined;
  for await (const chunk of createReadStream(file) as AsyncIterable<Buffer>) {
    decoder ??= new TextDecoder(getBOMEncoding(chunk) ?? 'utf-8');
    yield decoder.decode(chunk, { stream: true });
  }
}

/** A chunk at a time, which keeps memory low and lets this thread answer requests in between. */
export async function readList(file: string): Promise<List> {
  const builder = createEntrySetBuilder((await stat(file)).size);
  const skipped: List['skipped'] = { count: 0, lines: [] };
  let count = 0;
  let lineNumber = 0;

  const lines = createInterface({ input: Readable.from(textOf(file)), crlfDelay: Infinity });
  lines.on('line', (line) => {
    const entries = parseLine(line);
    lineNumber++;
    if (!entries && ++skipped.count <= SKIPPED_LINES_NAMED) skipped.lines.push(lineNumber);
    for (const entry of entries ?? []) builder.add(entry);
    count += entries?.length ?? 0;
  });
  await once(lines, 'close');
  return { entries: builder.build(), count, skipped };
}
