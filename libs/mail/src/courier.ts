import {
  log,
  MINUTE_MS,
  reportDependencyDown,
  reportDependencyUp,
  SECOND_MS,
  type Clock,
} from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { Delivery } from './delivery';
import type { ClaimedMail, OutboxStore } from './outbox-store';

export const mailOutcomes = new Counter({
  name: 'shorthop_mails_total',
  help: 'Mails by outcome: sent, postponed, refused by the server, expired unsent, or over_limit for the address.',
  labelNames: ['outcome'],
});

const DEPENDENCY = 'mail server';
const DELIVERY_DEADLINE_MS = 30 * SECOND_MS;
/** Longer than any attempt, so that two instances never send one mail at once. */
const LEASE_MS = DELIVERY_DEADLINE_MS + 15 * SECOND_MS;
const MAX_BACKOFF_MS = 5 * MINUTE_MS;

export interface CourierParts {
  outbox: OutboxStore;
  delivery: Delivery;
  clock: Clock;
}

/** A server's answer can quote the address, so only its codes are logged. */
function causeOf(error: unknown): string {
  const { code = 'no answer', responseCode } = error as { code?: string; responseCode?: number };
  return responseCode === undefined ? code : `${code} ${responseCode}`;
}

async function attempt(
  { delivery, clock }: CourierParts,
  claimed: ClaimedMail,
  stopping: AbortSignal,
): Promise<'sent' | 'refused' | 'expired' | 'postponed'> {
  if (claimed.expiresAt <= clock()) return 'expired';
  const deadline = new AbortController();
  const abort = (): void => deadline.abort();
  let timer = setTimeout(abort, DELIVERY_DEADLINE_MS);
  // A mail that is nearly through gets a moment to finish, or it would be sent again after the restart.
  const hurry = (): void => {
    clearTimeout(timer);
    timer = setTimeout(abort, SECOND_MS);
  };
  if (stopping.aborted) hurry();
  stopping.addEventListener('abort', hurry);
  try {
    const outcome = await delivery(claimed, deadline.signal);
    reportDependencyUp(DEPENDENCY);
    return outcome;
  } catch (error) {
    reportDependencyDown(DEPENDENCY, causeOf(error));
    return 'postponed';
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', hurry);
  }
}

/** Tries each mail that is due, once. */
export async function deliverDueMail(parts: CourierParts, stopping: AbortSignal): Promise<void> {
  const { outbox, clock } = parts;
  const startedAt = clock();
  while (!stopping.aborted) {
    const claimed = await outbox.claim(startedAt, clock() + LEASE_MS);
    if (!claimed) return;
    const outcome = await attempt(parts, claimed, stopping);
    mailOutcomes.inc({ outcome });
    if (outcome === 'refused' || outcome === 'expired') log.warn({ outcome }, 'a mail was not delivered');
    if (outcome === 'postponed') {
      const backoffMs = Math.min(SECOND_MS * 2 ** (claimed.attempts - 1), MAX_BACKOFF_MS);
      await outbox.postpone(claimed.id, claimed.attempts, clock() + backoffMs);
    } else await outbox.finish(claimed.id);
  }
}
