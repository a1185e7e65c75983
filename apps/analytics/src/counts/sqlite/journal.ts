import type { ClickBatch } from '@shorthop/contracts';
import type { Database } from '@shorthop/platform/sqlite';
import { createClickIndex, type ClickIndex } from '../click-index';
import { QUARTER } from '../roll-ups';
import type { TallyTable } from './tally-table';

const FOLD_EVERY_MS = 60_000;
const MAX_UNFOLDED = { clicks: 2_000_000, links: 100_000 };
/** Batches and questions wait for a step: this long, and about as long again while it is saved. */
const FOLD_STEP_MS = 30;

/**
 * Rewriting a link's tallies costs as much as serving many redirects. So batches are only appended here, which
 * makes them safe, and indexed in memory, which makes them readable. A fold adds them to the tallies later.
 */
export interface Journal {
  append(batches: ClickBatch[]): void;
  /** The clicks that the tallies do not hold yet. */
  unfolded(): ClickIndex[];
  isFull(): boolean;
  /** Folds for a moment if it is time to, and says whether more is due. */
  foldSome(now: number): boolean;
}

interface Fold {
  index: ClickIndex;
  lastBatch: number;
  /** In descending order, so that the table is written in its own order from the end of this list. */
  linksLeft: string[];
}

function foldOf(index: ClickIndex, lastBatch: number): Fold {
  return { index, lastBatch, linksLeft: index.linkIds().sort().reverse() };
}

export function openJournal(database: Database, table: TallyTable): Journal {
  const advanceProducer = database.prepare(`INSERT INTO producers VALUES (?, ?)
    ON CONFLICT DO UPDATE SET sequence = excluded.sequence WHERE sequence < excluded.sequence`);
  const insertBatch = database.prepare('INSERT INTO journal (batch) VALUES (?)');
  const selectBatches = database
    .prepare<[number, number], string>('SELECT batch FROM journal WHERE id > ? AND id <= ?')
    .pluck();
  const selectLastBatch = database.prepare<[], number | null>('SELECT max(id) FROM journal').pluck();
  const removeBatches = database.prepare('DELETE FROM journal WHERE id <= ?');
  const selectFold = database.prepare<[], { last_batch: number; last_link: string }>('SELECT * FROM fold');
  const insertFold = database.prepare('INSERT INTO fold VALUES (?, ?)');
  const removeFold = database.prepare('DELETE FROM fold');

  function readBatches(after: number, through: number): ClickIndex {
    const index = createClickIndex();
    for (const text of selectBatches.iterate(after, through)) index.add(JSON.parse(text) as ClickBatch);
    return index;
  }

  function interruptedFold(): Fold | null {
    const progress = selectFold.get();
    if (!progress) return null;
    const index = readBatches(0, progress.last_batch);
    for (const linkId of index.linkIds()) if (linkId <= progress.last_link) index.forget(linkId);
    return foldOf(index, progress.last_batch);
  }

  let fold = interruptedFold();
  let recent = readBatches(fold?.lastBatch ?? 0, Number.MAX_SAFE_INTEGER);
  let nextFoldAt = 0;

  const appendNew = database.transaction((batches: ClickBatch[]) =>
    batches.filter((batch) => {
      const isNew = advanceProducer.run(batch.producer, batch.sequence).changes > 0;
      if (isNew) insertBatch.run(JSON.stringify(batch));
      return isNew;
    }),
  );

  function isFull(): boolean {
    const { clicks, links } = recent.size();
    return clicks >= MAX_UNFOLDED.clicks || links >= MAX_UNFOLDED.links;
  }

  /** Returns how many links are left. Memory is the caller's to change, once the commit has succeeded. */
  function foldStep({ index, lastBatch, linksLeft }: Fold): number {
    return table.write((writer) => {
      const deadline = performance.now() + FOLD_STEP_MS;
      let left = linksLeft.length;
      while (left > 0 && (left === linksLeft.length || performance.now() < deadline)) {
        const subject = linksLeft[--left] as string;
        if (table.isErased(subject)) continue;
        const owner = index.ownerOf(subject);
        for (const [start, tally] of index.tallies(subject))
          writer.add({ subject, owner, span: QUARTER, start }, tally);
      }
      removeFold.run();
      if (left > 0) insertFold.run(lastBatch, linksLeft[left]);
      else removeBatches.run(lastBatch);
      return left;
    });
  }

  return {
    append(batches) {
      for (const batch of appendNew.immediate(batches)) recent.add(batch);
    },
    unfolded: () => (fold ? [fold.index, recent] : [recent]),
    isFull,
    foldSome(now) {
      if (!fold) {
        if (recent.size().clicks === 0 || (now < nextFoldAt && !isFull())) return false;
        fold = foldOf(recent, selectLastBatch.get() ?? 0);
        recent = createClickIndex();
        nextFoldAt = now + FOLD_EVERY_MS;
      }
      for (const linkId of fold.linksLeft.splice(foldStep(fold))) fold.index.forget(linkId);
      if (fold.linksLeft.length === 0) fold = null;
      return fold !== null;
    },
  };
}
