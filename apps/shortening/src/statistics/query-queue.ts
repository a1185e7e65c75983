import { randomUUID } from 'node:crypto';
import type { AnalyticsService } from '@shorthop/contracts';
import { createFairQueue, currentRequester } from '@shorthop/platform';

/** Runs one query to analytics for the current caller. `ask` must pass the id on. */
export type QueryQueue = <T>(ask: (queryId: string) => Promise<T>) => Promise<T>;

/**
 * A caller has one query running at a time, so however many it sends, the next caller finds a free place. When it
 * leaves, its waiting queries never start and its running one is cancelled.
 */
export function createQueryQueue(analytics: AnalyticsService): QueryQueue {
  const queue = createFairQueue({
    name: 'its queue of statistics queries',
    // An embedded query takes one of Node's four pool threads. The fourth is left for counting, files and passwords.
    concurrency: 3,
    concurrencyPerRequester: 1,
    maxWaiting: 1000,
  });

  return (ask) => {
    const requester = currentRequester();
    return queue(requester, async () => {
      const queryId = randomUUID();
      // A cancellation that is lost costs little: the query still ends at its deadline.
      const cancel = (): void => void analytics.cancel({ queryId }).catch(() => undefined);
      requester.signal?.addEventListener('abort', cancel);
      try {
        return await ask(queryId);
      } finally {
        requester.signal?.removeEventListener('abort', cancel);
      }
    });
  };
}
