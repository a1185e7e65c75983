import { setImmediate as nextTurn } from 'node:timers/promises';
import { reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { ClickIndex } from '../click-index';
import type { CountStore } from '../count-store';
import { accountSubject, type QuarterRange } from '../roll-ups';
import { addTally, type Tally } from '../tally';
import { openJournal, type Journal } from './journal';
import type { TallyTable } from './tally-table';

export function createSqliteCountStore(database: Database, table: TallyTable): CountStore {
  // Read on first use, because a backup opens the same file and never counts.
  let opened: Journal | undefined;
  const journal = (): Journal => (opened ??= database.transaction(() => openJournal(database, table))());

  /** Returns the clicks by people that it added. */
  function addUnfolded(sum: Tally, index: ClickIndex, linkId: string, { from, to }: QuarterRange): number {
    if (table.isErased(linkId)) return 0;
    const before = sum.clicks;
    for (const [quarter, tally] of index.tallies(linkId)) {
      if (quarter >= from && quarter < to) addTally(sum, tally, Infinity);
    }
    return sum.clicks - before;
  }

  return reportingOutages<CountStore>({
    async count(batches) {
      while (journal().isFull()) {
        journal().foldSome(Date.now());
        await nextTurn();
      }
      journal().append(batches);
    },
    async totals(linkIds) {
      const indexes = journal().unfolded();
      return linkIds.map((linkId) =>
        table.isErased(linkId)
          ? 0
          : indexes.reduce((sum, index) => sum + index.total(linkId), table.total(linkId)),
      );
    },
    async linkTally(linkId, range) {
      const tally = table.sum(linkId, range);
      for (const index of journal().unfolded()) addUnfolded(tally, index, linkId, range);
      return tally;
    },
    async accountTally(ownerId, range, topCount) {
      const tally = table.sum(accountSubject(ownerId), range);
      const unfolded = journal()
        .unfolded()
        .flatMap((index) =>
          index
            .linkIds()
            .filter((linkId) => index.ownerOf(linkId) === ownerId)
            .map((linkId): [string, number] => [linkId, addUnfolded(tally, index, linkId, range)]),
        );
      return { tally, topLinks: table.topLinks(ownerId, range, topCount, unfolded) };
    },
    async erase(linkIds) {
      table.write((writer) => linkIds.forEach((linkId) => writer.erase(linkId)));
    },
    tidy: async (now) => journal().foldSome(now),
  });
}
