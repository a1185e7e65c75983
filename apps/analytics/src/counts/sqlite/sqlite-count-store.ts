import { setImmediate as nextTurn } from 'node:timers/promises';
import { reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { ClickIndex } from '../click-index';
import type { CountStore } from '../count-store';
import { accountSubject, type QuarterRange } from '../roll-ups';
import type { Tally } from '../tally';
import { openJournal, type Journal } from './journal';
import type { TallyTable } from './tally-table';

export function createSqliteCountStore(database: Database, table: TallyTable): CountStore {
  // Read on first use, because a backup opens the same file and never counts.
  let opened: Journal | undefined;
  const journal = (): Journal => (opened ??= database.transaction(() => openJournal(database, table))());

  /** Returns how many clicks by people it added for each link. */
  function addUnfolded(
    sum: Tally,
    range: QuarterRange,
    linksIn: (index: ClickIndex) => string[],
  ): [string, number][] {
    return journal()
      .unfolded()
      .flatMap((index) =>
        index.addTo(
          sum,
          linksIn(index).filter((linkId) => !table.isErased(linkId)),
          range,
        ),
      );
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
      addUnfolded(tally, range, () => [linkId]);
      return tally;
    },
    async accountTally(ownerId, range, topCount) {
      const tally = table.sum(accountSubject(ownerId), range);
      const unfolded = addUnfolded(tally, range, (index) =>
        index.linkIds().filter((linkId) => index.ownerOf(linkId) === ownerId),
      );
      return { tally, topLinks: table.topLinks(ownerId, range, topCount, unfolded) };
    },
    async erase(linkIds) {
      table.write((writer) => writer.erase(linkIds));
    },
    tidy: async (now) => journal().foldSome(now),
  });
}
