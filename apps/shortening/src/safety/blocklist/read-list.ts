import { once } from 'node:events';
import { createReadStream } from 'node:fs';
import { stat } from 'node:fs/promises';
import { createInterface, type Interface } from 'node:readline';
import { Readable } from 'node:stream';
import { parseLine } from './parse-line';
import type { Effect } from './rule';
import { createRuleSetBuilder, type RuleSet } from './rule-set';

const SKIPPED_LINES_NAMED = 10;

export interface List {
  rules: Map<Effect, RuleSet>;
  count: number;
  /** Lines that could not be used, and the numbers of the first few. */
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
function linesOf(input: Readable): Interface {
  return createInterface({ input, crlfDelay: Infinity });
}

/** Such as an error page that was saved in place of a download. */
export class NotAListError extends Error {}

function noEntriesError(file: string, line: number | undefined): Error {
  return new NotAListError(
    `${file} holds no entry that can be used; line ${String(line)} is the first that was not understood. ` +
      'Give a plain list, a hosts file, or a list in adblock or dnsmasq syntax',
  );
}

/** Throws what `readList` would for a file that is no list, but reads only as far as the first entry. */
export async function checkList(file: string): Promise<void> {
  const input = Readable.from(textOf(file));
  let firstSkipped: number | undefined;
  let lineNumber = 0;
  try {
    for await (const line of linesOf(input)) {
      const rules = parseLine(line);
      lineNumber++;
      if (!rules) firstSkipped ??= lineNumber;
      else if (rules.length > 0) return;
    }
  } finally {
    input.destroy();
  }
  if (firstSkipped !== undefined) throw noEntriesError(file, firstSkipped);
}

/** A file that has only comments is an empty list. One that has other lines and no entry is an error. */
export async function readList(file: string): Promise<List> {
  const { size } = await stat(file);
  const builders = new Map<Effect, ReturnType<typeof createRuleSetBuilder>>();
  const skipped: List['skipped'] = { count: 0, lines: [] };
  let count = 0;
  let lineNumber = 0;

  const lines = linesOf(Readable.from(textOf(file)));
  lines.on('line', (line) => {
    const rules = parseLine(line);
    lineNumber++;
    if (!rules && ++skipped.count <= SKIPPED_LINES_NAMED) skipped.lines.push(lineNumber);
    for (const rule of rules ?? []) {
      const { effect } = rule;
      if (!builders.has(effect)) builders.set(effect, createRuleSetBuilder(effect === 'block' ? size : 0));
      builders.get(effect)?.add(rule);
      count++;
    }
  });
  await once(lines, 'close');
  if (count === 0 && skipped.count > 0) throw noEntriesError(file, skipped.lines[0]);
  const rules = new Map([...builders].map(([effect, builder]) => [effect, builder.build()]));
  return { rules, count, skipped };
}
