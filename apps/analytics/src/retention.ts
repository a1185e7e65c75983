import { DAY_MS, mayEraseExpired, repeat, SECOND_MS, type Clock, type Stoppable } from '@shorthop/platform';
import type { ClickStore } from './log/click-store';

/** Drops each UTC day once all of it is more than `days` old. */
export function dropOldClicks(store: ClickStore, days: number, clock: Clock): Stoppable {
  let droppedBefore = 0;
  return repeat('drop old clicks', 2 * SECOND_MS, async () => {
    const cutoff = (Math.floor(clock() / DAY_MS) - days) * DAY_MS;
    if (cutoff <= 0 || cutoff === droppedBefore || !mayEraseExpired()) return;
    await store.dropBefore(cutoff);
    droppedBefore = cutoff;
  });
}
