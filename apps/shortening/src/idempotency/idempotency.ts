import { createHmac } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Problem, type NewLink } from '@shorthop/contracts';
import { DAY_MS, deriveKey, MINUTE_MS, repeat, type Clock, type Stoppable } from '@shorthop/platform';
import { withoutProofs } from '../links/link-draft';
import type { IdempotencyRecord, IdempotencyStore } from './idempotency-store';

const MARK_LENGTH = 12;

/** With the request itself, this is enough to make the same link and the same answer again. */
export type Promised = Omit<IdempotencyRecord, 'fingerprint'>;

/** Where one request's choice of code is kept, before the link is stored. */
export interface Ledger {
  /** The same for every try of this request, and for no other. */
  mark: string;
  /** Throws a problem if the key was used for another request. */
  read(): Promise<Promised | undefined>;
  /** If another try of the request wrote first, gives what that one promised. */
  write(promised: Promised): Promise<Promised | undefined>;
}

export interface Idempotency extends Stoppable {
  ledgerFor(accountId: string, key: string, attempt: number, input: NewLink): Ledger;
}

export function createIdempotency(store: IdempotencyStore, secret: string, clock: Clock): Idempotency {
  // Keyed, because a request may hold a password.
  const hashKey = deriveKey(secret, 'idempotency');
  const hash = (value: unknown): string =>
    createHmac('sha256', hashKey).update(JSON.stringify(value)).digest('base64url');

  const sweeper = repeat('forget idempotency keys', MINUTE_MS, async (stopping) => {
    while (!stopping.aborted && (await store.removeBefore(clock() - DAY_MS))) await nextTurn();
  });

  return {
    ledgerFor(accountId, key, attempt, input) {
      const storeKey = hash([accountId, key, attempt]);
      const fingerprint = hash(withoutProofs(input));

      async function read(): Promise<Promised | undefined> {
        const record = await store.get(storeKey);
        if (!record || record.fingerprint === fingerprint) return record ?? undefined;
        throw new Problem(
          'idempotency_conflict',
          'This Idempotency-Key was used for another request. Send a new key.',
        );
      }

      return {
        mark: storeKey.slice(0, MARK_LENGTH),
        read,
        write: async (promised) =>
          (await store.insert(storeKey, { ...promised, fingerprint })) ? undefined : read(),
      };
    },
    stop: () => sweeper.stop(),
  };
}
