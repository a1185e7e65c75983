import { monotonicClock } from './monotonic-clock';
import { SECOND_MS } from './time';
import type { WindowCounter } from './window-counter';

interface Limit {
  key: string;
  max: number;
  windowMs: number;
  /** Grants what is left when that is less than was asked for. Otherwise it is all or nothing. */
  grantsPart?: boolean;
}

export interface Charge {
  granted: number;
  /** What has been used in this window, this charge included. */
  total: number;
  retryAfterSeconds: number;
  /** Gives back what turned out not to be used; by default, all that was granted. */
  refund: (amount?: number) => Promise<void>;
}

/**
 * Charges a limit before the work is done, so that calls sent at once cannot all slip under it. What is not granted
 * costs nothing.
 */
export async function chargeLimit(
  counter: WindowCounter,
  { key, max, windowMs, grantsPart = false }: Limit,
  amount: number,
): Promise<Charge> {
  const askedAt = monotonicClock();
  const { total, resetsInMs } = await counter.add(key, amount, windowMs);
  const left = Math.max(0, max - (total - amount));
  const granted = amount <= left ? amount : grantsPart ? left : 0;

  async function refund(unused = granted): Promise<void> {
    // After the window has ended, a refund would be credit in the next one.
    if (unused > 0 && monotonicClock() < askedAt + resetsInMs) await counter.add(key, -unused, windowMs);
  }

  await refund(amount - granted);
  const retryAfterSeconds = Math.max(1, Math.ceil(resetsInMs / SECOND_MS));
  return { granted, total: total - amount + granted, retryAfterSeconds, refund };
}
