import { setImmediate as nextTurn } from 'node:timers/promises';
import type { ClickSink } from '@shorthop/clicks';
import type { AnalyticsService } from '@shorthop/contracts';
import { repeat, type Clock, type Stoppable } from '@shorthop/platform';
import type { AnalyticsStores } from './counts/count-store';
import { listOf } from './counts/tally';
import { periodsOf } from './statistics/periods';
import { breakdownOf, reportOf } from './statistics/report';

const TOP_LINKS = 10;
const TIDY_EVERY_MS = 1000;

export interface Analytics extends Stoppable {
  service: AnalyticsService;
  sink: ClickSink;
}

export function createAnalytics({
  stores: { counts },
  clock,
}: {
  stores: AnalyticsStores;
  clock: Clock;
}): Analytics {
  const tidying = repeat('tidy the counts', TIDY_EVERY_MS, async (stopping) => {
    do await nextTurn();
    while (!stopping.aborted && (await counts.tidy(clock())));
  });

  return {
    service: {
      totals: ({ linkIds }) => counts.totals(linkIds),
      async linkStatistics({ linkId, range }) {
        const periods = periodsOf(range, clock());
        const tally = await counts.linkTally(linkId, periods.quarters);
        return { ...reportOf(tally, periods), destinations: breakdownOf(listOf(tally, 'destinations')) };
      },
      async ownerStatistics({ ownerId, range }) {
        const periods = periodsOf(range, clock());
        const { tally, topLinks } = await counts.accountTally(ownerId, periods.quarters, TOP_LINKS);
        return { ...reportOf(tally, periods), topLinks };
      },
      move: () => Promise.reject(new Error('tallies cannot be moved')),
      erase: ({ linkIds }) => counts.erase(linkIds),
    },
    sink: { send: (batches) => counts.count(batches) },
    stop: () => tidying.stop(),
  };
}
