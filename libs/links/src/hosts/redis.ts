import type { HostHistory } from '@shorthop/contracts';
import { TIMED_OUT, UnavailableError, withDeadline } from '@shorthop/platform';
import type { Redis } from '@shorthop/platform/redis';
import type { HostHistoryStore } from './host-history';

const KEY = 'host-history';
/** Leaves time to ask Redis within the deadline of a call to redirect. */
const STORE_WAIT_MS = 500;

/** Keeps a copy in Redis, so that a gateway which starts while the store is down can serve the cached links. */
export function cacheHostHistory(
  redis: Redis,
  store: Pick<HostHistoryStore, 'read'>,
): HostHistoryStore['read'] {
  async function readAndCopy(): Promise<HostHistory | null> {
    try {
      const history = await store.read();
      redis.guard(() => redis.client.set(KEY, JSON.stringify(history))).catch(() => undefined);
      return history;
    } catch (error) {
      if (error instanceof UnavailableError) return null;
      throw error;
    }
  }

  return async () => {
    const stored = await withDeadline(readAndCopy(), STORE_WAIT_MS);
    if (stored !== null && stored !== TIMED_OUT) return stored;
    const copy = await redis.guard(() => redis.client.get(KEY));
    if (copy === null) throw new UnavailableError('the link store');
    return JSON.parse(copy) as HostHistory;
  };
}
