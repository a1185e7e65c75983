import { createHmac } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { Problem, tryAgainIn } from '@shorthop/contracts';
import {
  chargeLimit,
  DAY_MS,
  deriveKey,
  HOUR_MS,
  MINUTE_MS,
  type Charge,
  type WindowCounter,
} from '@shorthop/platform';
import { Counter } from 'prom-client';
import { limits, type LimitName, type RateLimits } from './limits';

const refusals = new Counter({
  name: 'shorthop_api_rate_limited_total',
  help: 'API calls refused by a rate limit.',
  labelNames: ['limit'],
});

export type Limiter = ReturnType<typeof createLimiter>;

export function countRefusal(name: LimitName): void {
  refusals.inc({ limit: name });
}

interface LimiterParts {
  /** Null turns every limit off. */
  rateLimits: RateLimits | null;
  counter: WindowCounter;
  addressKeyOf: (request: IncomingMessage) => string;
  secret: string;
}

function refusal(name: LimitName, amount: number, max: number, retryAfterSeconds: number): Problem {
  const { what, windowMs } = limits[name];
  const period =
    { [MINUTE_MS]: 'a minute', [HOUR_MS]: 'an hour', [DAY_MS]: 'a day' }[windowMs] ??
    `in ${windowMs / MINUTE_MS} minutes`;
  const advice = amount > max ? 'Send fewer at once.' : tryAgainIn(retryAfterSeconds);
  const detail = `Too many ${what}: the limit is ${max.toLocaleString('en')} ${period}. ${advice}`;
  return new Problem('rate_limited', detail, { retryAfterSeconds });
}

export function createLimiter({ rateLimits, counter, addressKeyOf, secret }: LimiterParts) {
  const subjectKey = deriveKey(secret, 'rate limits');

  /** Subjects are addresses and emails, which Redis and other services must not learn. */
  function pseudonymOf(subject: string): string {
    return createHmac('sha256', subjectKey).update(subject).digest().toString('base64url', 0, 16);
  }

  /** For a call that may go on even if nothing is granted. If it is refused in the end, tell `countRefusal`. */
  async function tryCharge(name: LimitName, subject: string, amount = 1): Promise<Charge> {
    if (!rateLimits)
      return { granted: amount, total: 0, retryAfterSeconds: 1, refund: async () => undefined };
    const key = `${name}:${pseudonymOf(subject)}`;
    return chargeLimit(counter, { key, max: rateLimits[name], windowMs: limits[name].windowMs }, amount);
  }

  /** Throws `rate_limited`, and charges nothing, if the subject has less than `amount` left. */
  async function charge(name: LimitName, subject: string, amount = 1): Promise<Charge> {
    const outcome = await tryCharge(name, subject, amount);
    if (!rateLimits || outcome.granted === amount) return outcome;
    countRefusal(name);
    throw refusal(name, amount, rateLimits[name], outcome.retryAfterSeconds);
  }

  return { addressOf: addressKeyOf, pseudonymOf, tryCharge, charge };
}
