import { LRUCache } from 'lru-cache';
import { monotonicClock } from './monotonic-clock';

interface WindowCount {
  total: number;
  resetsInMs: number;
}

/** Counts per key in a window that opens with the key's first use: the state behind a rate limit. */
export interface WindowCounter {
  /** A negative amount is a refund. */
  add(key: string, amount: number, windowMs: number): Promise<WindowCount>;
}

const MAX_KEYS = 100_000;

export function createMemoryWindowCounter(): WindowCounter {
  const windows = new LRUCache<string, { total: number; endsAt: number }>({
    maxSize: MAX_KEYS,
    sizeCalculation: () => 1,
  });
  return {
    async add(key, amount, windowMs) {
      const now = monotonicClock();
      const open = windows.get(key);
      const window = open && open.endsAt > now ? open : { total: 0, endsAt: now + windowMs };
      window.total += amount;
      windows.set(key, window);
      return { total: window.total, resetsInMs: window.endsAt - now };
    },
  };
}
