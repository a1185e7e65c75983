import { setTimeout as sleep } from 'node:timers/promises';
import { MINUTE_MS, SECOND_MS, type WindowCounter } from '@shorthop/platform';

const KEY = 'web-risk calls';
/** Google allows a project 6,000 look-ups a minute. Background checks stop once all calls add up to half of that. */
const BACKGROUND_LIMIT = 3000;
export const BACKGROUND_CALLS_A_SECOND = BACKGROUND_LIMIT / 60;

/** Shares Google's quota between live calls, which come first, and background checks. All instances count together. */
export function createWebRiskQuota(counter: WindowCounter) {
  const add = (calls: number): Promise<{ total: number }> => counter.add(KEY, calls, MINUTE_MS);
  /** A live call must not wait for the counter, or fail with it. */
  const addUnawaited = (calls: number): void => void add(calls).catch(() => undefined);
  let nextTurnAt = 0;

  return {
    countLiveCall: (): void => addUnawaited(1),

    /** Until the minute is over. For when Google says that the quota is spent, perhaps by another program. */
    pauseBackground: (): void => addUnawaited(BACKGROUND_LIMIT),

    /** Waits until the calls before these have had their time. False if the minute has no room for them. */
    async takeForBackground(calls: number): Promise<boolean> {
      await sleep(Math.max(0, nextTurnAt - performance.now()));
      if ((await add(calls)).total > BACKGROUND_LIMIT) {
        await add(-calls);
        return false;
      }
      nextTurnAt = performance.now() + (calls * SECOND_MS) / BACKGROUND_CALLS_A_SECOND;
      return true;
    },
  };
}

export type WebRiskQuota = ReturnType<typeof createWebRiskQuota>;
