import { Problem } from '@shorthop/contracts';
import pLimit from 'p-limit';

const MAX_OPEN = 16;
const MAX_OPEN_AN_ACCOUNT = 3;
const MAX_RUNNING = 2;
const RETRY_AFTER_SECONDS = 10;

/** Bounds the disk that uploads fill, and the memory and time that imports take from other calls. */
export interface ImportSlots {
  /** Holds a place from the first byte of an upload to the answer, or refuses. */
  hold<T>(accountId: string, work: () => Promise<T>): Promise<T>;
  /** Waits until few enough imports run. An upload is in by then, so a slow one holds nobody up. */
  run<T>(work: () => Promise<T>): Promise<T>;
}

export function createImportSlots(): ImportSlots {
  const holders: string[] = [];
  const extras = { retryAfterSeconds: RETRY_AFTER_SECONDS };
  return {
    async hold(accountId, work) {
      if (holders.filter((id) => id === accountId).length >= MAX_OPEN_AN_ACCOUNT) {
        throw new Problem(
          'rate_limited',
          `You have ${MAX_OPEN_AN_ACCOUNT} imports under way. Wait for one to end.`,
          extras,
        );
      }
      if (holders.length >= MAX_OPEN) {
        throw new Problem('unavailable', 'Shorthop is busy with other imports. Try again shortly.', extras);
      }
      holders.push(accountId);
      try {
        return await work();
      } finally {
        holders.splice(holders.indexOf(accountId), 1);
      }
    },
    run: pLimit(MAX_RUNNING),
  };
}
