import { createHmac, type KeyObject } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem } from '@shorthop/contracts';
import {
  DAY_MS,
  deriveKey,
  mayEraseExpired,
  MINUTE_MS,
  repeat,
  type Clock,
  type Stoppable,
} from '@shorthop/platform';
import type { IdempotencyRecord, IdempotencyStore } from './idempotency-store';

const MARK_LENGTH = 12;

/** With the request itself, this is enough to make the same link and the same answer again. */
export type CreateRecord = Omit<IdempotencyRecord, 'fingerprint'>;

export type IdempotencyEntry = ReturnType<typeof entryOf>;

/** Keyed, because a request may hold a password. */
function hash(hashKey: KeyObject, value: unknown): string {
  return createHmac('sha256', hashKey).update(JSON.stringify(value)).digest('base64url');
}

/** The place of one idempotency key in the store. */
function entryOf(store: IdempotencyStore, storeKey: string, fingerprint: string) {
  /** Throws a problem if the key was used for another request. */
  async function read(): Promise<CreateRecord | undefined> {
    const record = await store.get(storeKey);
    if (!record || record.fingerprint === fingerprint) return record ?? undefined;
    throw new Problem(
      'idempotency_conflict',
      'This Idempotency-Key was used for another request. Send a new key.',
    );
  }
  return {
    /** Stored on the link. It is the same for every try of this request, and for no other request. */
    mark: storeKey.slice(0, MARK_LENGTH),
    read,
    /** If another try of the request wrote first, answers that one's record. */
    write: async (record: CreateRecord) =>
      (await store.insert(storeKey, { ...record, fingerprint })) ? undefined : read(),
  };
}

export function createIdempotencyEntries(
  store: IdempotencyStore,
  secret: string,
): (key: unknown, request: unknown) => IdempotencyEntry {
  const hashKey = deriveKey(secret, 'idempotency');
  return (key, request) => entryOf(store, hash(hashKey, key), hash(hashKey, request));
}

export function removeOldIdempotencyRecords(store: IdempotencyStore, clock: Clock): Stoppable {
  return repeat('forget idempotency keys', MINUTE_MS, async (stopping) => {
    while (!stopping.aborted && mayEraseExpired() && (await store.removeBefore(clock() - DAY_MS)))
      await nextTurn();
  });
}
