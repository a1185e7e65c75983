import type { Database } from '@shorthop/platform/sqlite';
import { decodeEntries, encodeEntries, FACT_BYTES, NEVER, STATE, type Entry } from './entries';
import { addToSieve } from './sieve';

/** The catalogue keeps each owner's entries in order of position, on sheets of about one database page. */
export interface Filing {
  /** Takes new entries, in order of position. */
  add(ownerId: string, entries: Entry[]): void;
  /** Null removes the entry. */
  change(ownerId: string, position: number, entry: Entry | null): void;
}

interface Sheet {
  start: number;
  sieve: Buffer;
  facts: Buffer;
  texts: string;
}

const SHEET_BYTES = 4000;
const bytesOf = (entry: Entry): number => Buffer.byteLength(entry.text) + 1 + FACT_BYTES;

/** An owner's newest sheet is filled up, since new links follow it. Any other leaves room on both sides. */
function intoSheets(entries: Entry[], isNewest: boolean): Entry[][] {
  const total = entries.reduce((sum, entry) => sum + bytesOf(entry), 0);
  const enough = isNewest ? SHEET_BYTES : total / Math.ceil(total / SHEET_BYTES);
  const sheets: Entry[][] = [];
  let used = Infinity;
  for (const entry of entries) {
    const bytes = bytesOf(entry);
    if (used >= enough || used + bytes > SHEET_BYTES) {
      sheets.push([]);
      used = 0;
    }
    sheets.at(-1)?.push(entry);
    used += bytes;
  }
  return sheets;
}

export function prepareFiling(database: Database): Filing {
  const ofOwner = 'FROM sheets CROSS JOIN sheet_entries USING (start) WHERE owner_id = ?';
  const select = `SELECT start, sieve, facts, texts ${ofOwner}`;
  const holding = database.prepare<[string, number], Sheet>(
    `${select} AND start <= ? ORDER BY start DESC LIMIT 1`,
  );
  const oldest = database.prepare<[string], Sheet>(`${select} ORDER BY start LIMIT 1`);
  const nextStart = database
    .prepare<[string, number], number | null>(
      'SELECT min(start) FROM sheets WHERE owner_id = ? AND start > ?',
    )
    .pluck();
  const putSheet = database.prepare('REPLACE INTO sheets VALUES (?, ?, ?, ?, ?, ?)');
  const putEntries = database.prepare('REPLACE INTO sheet_entries VALUES (?, ?, ?)');
  const deleteSheet = database.prepare('DELETE FROM sheets WHERE owner_id = ? AND start = ?');
  const deleteEntries = database.prepare('DELETE FROM sheet_entries WHERE start = ?');

  function write(ownerId: string, entries: Entry[], sieve?: Buffer): void {
    const start = entries[0]?.position;
    const states = entries.reduce((all, { state }) => all | state, 0);
    const ends = entries.filter(({ state }) => state === STATE.open).map(({ endsAt }) => endsAt);
    const { facts, texts } = encodeEntries(entries);
    putSheet.run(
      ownerId,
      start,
      states,
      Math.min(NEVER, ...ends),
      Math.max(-NEVER, ...ends),
      sieve ?? addToSieve(texts),
    );
    putEntries.run(start, facts, texts);
  }

  /** `added` is all that differs from the old sheet, if nothing was taken away. */
  function rewrite(ownerId: string, old: Sheet | undefined, sheets: Entry[][], added?: Entry[]): void {
    if (old && old.start !== sheets[0]?.[0]?.position) {
      deleteSheet.run(ownerId, old.start);
      deleteEntries.run(old.start);
    }
    const grown =
      old && sheets.length === 1
        ? added?.reduce((sieve, { text }) => addToSieve(text, sieve), old.sieve)
        : undefined;
    for (const entries of sheets) write(ownerId, entries, grown);
  }

  return {
    add(ownerId, entries) {
      for (let from = 0, first = entries[0]; first; first = entries[from]) {
        const sheet = holding.get(ownerId, first.position) ?? oldest.get(ownerId);
        const end = (sheet && nextStart.get(ownerId, sheet.start)) ?? Infinity;
        let to = from + 1;
        while ((entries[to]?.position ?? Infinity) < end) to++;
        const added = entries.slice(from, to);
        const merged = [...(sheet ? decodeEntries(sheet) : []), ...added].sort(
          (a, b) => a.position - b.position,
        );
        rewrite(ownerId, sheet, intoSheets(merged, end === Infinity), added);
        from = to;
      }
    },
    change(ownerId, position, entry) {
      const sheet = holding.get(ownerId, position);
      const entries = sheet ? decodeEntries(sheet) : [];
      const changed = entries.flatMap((old) => (old.position === position ? (entry ?? []) : old));
      rewrite(ownerId, sheet, intoSheets(changed, false));
    },
  };
}
