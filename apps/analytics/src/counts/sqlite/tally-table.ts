import type { Database } from '@shorthop/platform/sqlite';
import type { LinkClicks } from '../count-store';
import {
  accountKeyOf,
  ALL_TIME,
  cover,
  emptyTallyFor,
  idOf,
  rollUpsOf,
  type QuarterRange,
  type TallyKey,
} from '../roll-ups';
import {
  addStored,
  addTally,
  asKeptIn,
  emptyTally,
  isEmptyTally,
  parseTally,
  serializeTally,
  subtractTally,
  type StoredTally,
  type Tally,
} from '../tally';

interface TallyWriter {
  /** Adds to a link's quarter hour and to every roll-up of it. */
  add(key: TallyKey, added: Tally): void;
  /** With what this transaction has added so far. */
  read(key: TallyKey): Tally;
  erase(linkIds: string[]): void;
}

export interface TallyTable {
  read(key: TallyKey): Tally;
  total(linkId: string): number;
  sum(subject: string, range: QuarterRange): Tally;
  /** `unfolded` are clicks that the table does not hold yet. */
  topLinks(ownerId: string, range: QuarterRange, count: number, unfolded: [string, number][]): LinkClicks[];
  isErased(linkId: string): boolean;
  /** Runs `work` in one transaction. */
  write<Result>(work: (writer: TallyWriter) => Result): Result;
}

export function openTallyTable(database: Database): TallyTable {
  const ONE = 'subject = ? AND span = ? AND start = ?';
  const select = database.prepare<unknown[], StoredTally>(
    `SELECT clicks, bots, lists FROM tallies WHERE ${ONE}`,
  );
  const selectRange = database.prepare<unknown[], StoredTally>(
    'SELECT clicks, bots, lists FROM tallies WHERE subject = ? AND span = ? AND start >= ? AND start < ?',
  );
  const selectLink = database.prepare<[string], StoredTally & TallyKey>(
    'SELECT * FROM tallies WHERE subject = ?',
  );
  const selectTop = database.prepare<[object], LinkClicks>(`
    SELECT subject AS linkId, sum(clicks) AS clicks FROM (
      SELECT subject, clicks FROM json_each(:parts) AS part CROSS JOIN tallies INDEXED BY tallies_by_owner
      WHERE owner = :ownerId AND span = part.value ->> 'span'
        AND start >= part.value ->> 'from' AND start < part.value ->> 'to'
      UNION ALL SELECT value ->> 0, value ->> 1 FROM json_each(:unfolded)
    ) WHERE clicks > 0 GROUP BY subject ORDER BY 2 DESC, subject LIMIT :count`);
  const upsert =
    database.prepare(`INSERT INTO tallies VALUES (?, ?, ?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET
    clicks = excluded.clicks, bots = excluded.bots, written_at = excluded.written_at, lists = excluded.lists`);
  const remove = database.prepare(`DELETE FROM tallies WHERE ${ONE}`);
  const removeLink = database.prepare('DELETE FROM tallies WHERE subject = ?');
  const selectErased = database.prepare('SELECT 1 FROM erased_links WHERE link = ?').pluck();
  const insertErased = database.prepare('INSERT OR IGNORE INTO erased_links VALUES (?, ?)');
  const advanceLastWrite = database
    .prepare<[number], number>(
      'UPDATE last_write SET written_at = max(written_at + 1, ?) RETURNING written_at',
    )
    .pluck();

  function read(key: TallyKey): Tally {
    const row = select.get(key.subject, key.span, key.start);
    return row ? parseTally(row) : emptyTallyFor(key);
  }

  function save({ subject, span, start, owner }: TallyKey, tally: Tally, writtenAt: number): void {
    const { clicks, bots, lists } = serializeTally(tally);
    if (isEmptyTally(tally)) remove.run(subject, span, start);
    else upsert.run(subject, span, start, owner, clicks, bots, writtenAt, lists);
  }

  function withWriter<Result>(work: (writer: TallyWriter) => Result): Result {
    const writtenAt = advanceLastWrite.get(Date.now()) as number;
    // Many clicks feed one roll-up, so each tally is read and saved once a transaction.
    const touched = new Map<string, [TallyKey, Tally]>();

    function touch(key: TallyKey): Tally {
      const id = idOf(key);
      let entry = touched.get(id);
      if (!entry) touched.set(id, (entry = [key, read(key)]));
      return entry[1];
    }

    function saveTouched(): void {
      for (const [key, tally] of touched.values()) save(key, tally, writtenAt);
      touched.clear();
    }

    function add(key: TallyKey, added: Tally): void {
      const tally = touch(key);
      addTally(tally, added);
      let kept: Tally | undefined;
      for (const rollUp of rollUpsOf(key)) add(rollUp, (kept ??= asKeptIn(tally, added)));
    }

    function erase(linkIds: string[]): void {
      saveTouched();
      for (const linkId of linkIds) {
        insertErased.run(linkId, writtenAt);
        for (const row of selectLink.iterate(linkId)) {
          const account = accountKeyOf(row);
          if (account) subtractTally(touch(account), parseTally(row));
        }
        removeLink.run(linkId);
      }
    }

    const result = work({ add, read: touch, erase });
    saveTouched();
    return result;
  }

  return {
    read,
    total: (linkId) => select.get(linkId, ALL_TIME, 0)?.clicks ?? 0,
    sum(subject, range) {
      const sum = emptyTally();
      for (const { span, from, to } of cover(range)) {
        for (const row of selectRange.iterate(subject, span, from, to)) addStored(sum, row);
      }
      return sum;
    },
    topLinks: (ownerId, range, count, unfolded) =>
      selectTop.all({
        ownerId,
        count,
        parts: JSON.stringify(cover(range)),
        unfolded: JSON.stringify(unfolded),
      }),
    isErased: (linkId) => selectErased.get(linkId) !== undefined,
    write: (work) => database.transaction(() => withWriter(work)).immediate(),
  };
}
