import { setTimeout as sleep } from 'node:timers/promises';
import { createFairQueue } from './fair-queue';
import { monotonicClock } from './monotonic-clock';
import { currentRequester, type Requester } from './requester';

const SLICE_MS = 10;

const steps = createFairQueue({ name: 'its processor', concurrency: 1, maxWaiting: 10_000 });
let workedMs = 0;

/**
 * Runs a synchronous step that may be slow, such as parsing a large body. Requesters take turns, and after each slice
 * of such work the thread is left to other calls for as long again.
 */
export function shareCpu<T>(step: () => T, requester: Requester = currentRequester()): Promise<T> {
  return steps(requester, async () => {
    const startedAt = monotonicClock();
    try {
      return step();
    } finally {
      workedMs += monotonicClock() - startedAt;
      if (workedMs >= SLICE_MS) {
        await sleep(workedMs);
        workedMs = 0;
      }
    }
  });
}
