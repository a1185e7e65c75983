import {
  log,
  mayEraseExpired,
  MINUTE_MS,
  reportDependencyDown,
  reportDependencyUp,
  SECOND_MS,
  type Clock,
} from '@shorthop/platform';
import { Counter } from 'prom-client';
import type { Delivery } from './delivery';
import { failureOf, type Failure } from './failure';
import type { ClaimedMail, OutboxStore } from './outbox-store';

export const mailOutcomes = new Counter({
  name: 'shorthop_mails_total',
  help: 'Attempts by outcome: sent, postponed, denied by policy (both are retried), refused as an unknown recipient, expired unsent, or over_limit for the address.',
  labelNames: ['outcome'],
});
// Prometheus sees no increase in a series that first appears at 1.
mailOutcomes.inc({ outcome: 'denied' }, 0);

const DEPENDENCY = 'mail server';
const DELIVERY_DEADLINE_MS = 30 * SECOND_MS;
/** Longer than any attempt, so that two instances never send one mail at once. */
const LEASE_MS = DELIVERY_DEADLINE_MS + 15 * SECOND_MS;
const MAX_BACKOFF_MS = 5 * MINUTE_MS;

export interface MailerParts {
  outbox: OutboxStore;
  delivery: Delivery;
  clock: Clock;
}

async function attempt(
  { delivery, clock }: MailerParts,
  claimed: ClaimedMail,
  stopping: AbortSignal,
): Promise<Failure | { outcome: 'sent' | 'expired' }> {
  if (claimed.expiresAt <= clock() && mayEraseExpired()) return { outcome: 'expired' };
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
    await delivery(claimed, deadline.signal);
    reportDependencyUp(DEPENDENCY);
    return { outcome: 'sent' };
  } catch (error) {
    const failure = failureOf(error);
    if (failure.outcome === 'refused') reportDependencyUp(DEPENDENCY);
    else reportDependencyDown(DEPENDENCY, failure.codes);
    return failure;
  } finally {
    clearTimeout(timer);
    stopping.removeEventListener('abort', hurry);
  }
}

/** Tries each mail that is due, once. */
export async function deliverDueMail(parts: MailerParts, stopping: AbortSignal): Promise<void> {
  const { outbox, clock } = parts;
  const startedAt = clock();
  while (!stopping.aborted) {
    const claimed = await outbox.claim(startedAt, clock() + LEASE_MS);
    if (!claimed) return;
    const result = await attempt(parts, claimed, stopping);
    const { outcome } = result;
    mailOutcomes.inc({ outcome });
    if (outcome === 'refused' || outcome === 'expired') log.warn(result, 'a mail was dropped');
    if (outcome === 'denied') log.warn(result, 'the mail server denied a mail, which will be tried again');
    if (outcome === 'postponed' || outcome === 'denied') {
      const backoffMs = Math.min(SECOND_MS * 2 ** (claimed.attempts - 1), MAX_BACKOFF_MS);
      await outbox.postpone(claimed.id, claimed.attempts, clock() + backoffMs);
    } else await outbox.finish(claimed.id);
  }
}
