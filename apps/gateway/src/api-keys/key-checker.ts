import { Problem } from '@shorthop/contracts';
import { hashToken, log, MINUTE_MS, toRfc3339, withDeadline, type Clock } from '@shorthop/platform';
import { LRUCache } from 'lru-cache';
import type { ApiKey, ApiKeyStore } from './api-key-store';

const USE_PRECISION_MS = MINUTE_MS;
/** A store that is slow to write must not hold up a call that only reads. */
const WRITE_WAIT_MS = 250;

export type KeyChecker = ReturnType<typeof createKeyChecker>;

/** Finds the key that a call presents, and stores its last use at most once a minute. */
export function createKeyChecker(store: ApiKeyStore, clock: Clock) {
  // Calls that arrive together all read the old time, and a failed write leaves it. Neither may cause more writes.
  const lastAttempts = new LRUCache<string, number>({ max: 10_000 });

  async function recordUse({ id, lastUsedAt }: ApiKey, now: number): Promise<void> {
    const isRecent = (time = -Infinity): boolean => Math.abs(now - time) < USE_PRECISION_MS;
    if (isRecent(lastUsedAt) || isRecent(lastAttempts.get(id))) return;
    lastAttempts.set(id, now);
    const write = store
      .recordUse(id, now)
      .catch((error: unknown) => log.warn({ err: error }, "cannot store an API key's last use"));
    await withDeadline(write, WRITE_WAIT_MS);
  }

  /** Null for an unknown key. Throws for one that has expired. */
  return async (token: string): Promise<ApiKey | null> => {
    const key = await store.findByHash(hashToken(token));
    if (!key) return null;
    const now = clock();
    if (key.expiresAt !== undefined && key.expiresAt <= now)
      throw new Problem(
        'unauthorized',
        `This API key expired at ${toRfc3339(key.expiresAt)}. Make a new one.`,
      );
    await recordUse(key, now);
    return key;
  };
}
