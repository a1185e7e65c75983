import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Problem } from '@shorthop/contracts';
import { deriveKey, MINUTE_MS, SECOND_MS, type Clock, type WindowCounter } from '@shorthop/platform';
import { Counter } from 'prom-client';
import { limits, type LimitName, type RateLimits } from './limits';

const refusals = new Counter({
  name: 'shorthop_api_rate_limited_total',
  help: 'API calls refused by a rate limit.',
  labelNames: ['limit'],
});

interface Taken {
  /** What the subject has used in this window, this included; zero while limits are off. */
  total: number;
  retryAfterSeconds: number;
  giveBack: () => Promise<void>;
}

interface Refused {
  max: number;
  retryAfterSeconds: number;
}

export interface Limiter {
  /** The subject of a limit per address. */
  addressOf(request: IncomingMessage): string;
  /** Throws `rate_limited`, and takes nothing, if the subject has less than `amount` left. */
  take(name: LimitName, subject: string, amount?: number): Promise<Taken>;
  /** For a call that may go on all the same. If it is refused in the end, tell `countRefusal`. */
  tryTake(name: LimitName, subject: string): Promise<Taken | Refused>;
}

export function countRefusal(name: LimitName): void {
  refusals.inc({ limit: name });
}

interface LimiterParts {
  /** Null turns every limit off. */
  rateLimits: RateLimits | null;
  counter: WindowCounter;
  addressKeyOf: (request: IncomingMessage) => string;
  secret: string;
  clock: Clock;
}

const NOTHING_TAKEN: Taken = { total: 0, retryAfterSeconds: 1, giveBack: async () => undefined };

function refusal(name: LimitName, amount: number, { max, retryAfterSeconds }: Refused): Problem {
  const { what, windowMs } = limits[name];
  const period = windowMs === MINUTE_MS ? 'a minute' : `in ${windowMs / MINUTE_MS} minutes`;
  const advice = amount > max ? 'Send fewer at once' : `Try again in ${retryAfterSeconds} s`;
  return new Problem('rate_limited', `Too many ${what}: the limit is ${max} ${period}. ${advice}.`, {
    retryAfterSeconds,
  });
}

export function createLimiter({ rateLimits, counter, addressKeyOf, secret, clock }: LimiterParts): Limiter {
  const subjectKey = deriveKey(secret, 'rate limits');

  async function tryTake(name: LimitName, subject: string, amount = 1): Promise<Taken | Refused> {
    if (!rateLimits) return NOTHING_TAKEN;
    const { windowMs } = limits[name];
    // Subjects are addresses and emails, which Redis must not learn.
    const key = `${name}:${createHmac('sha256', subjectKey).update(subject).digest().toString('base64url', 0, 16)}`;
    const askedAt = clock();
    const { total, resetsInMs } = await counter.add(key, amount, windowMs);
    const retryAfterSeconds = Math.max(1, Math.ceil(resetsInMs / SECOND_MS));

    async function giveBack(): Promise<void> {
      // Given back later, it would be credit in the next window.
      if (clock() < askedAt + resetsInMs) await counter.add(key, -amount, windowMs);
    }

    if (total <= rateLimits[name]) return { total, retryAfterSeconds, giveBack };
    await giveBack();
    return { max: rateLimits[name], retryAfterSeconds };
  }

  return {
    addressOf: addressKeyOf,
    tryTake,
    async take(name, subject, amount = 1) {
      const outcome = await tryTake(name, subject, amount);
      if ('giveBack' in outcome) return outcome;
      countRefusal(name);
      throw refusal(name, amount, outcome);
    },
  };
}
