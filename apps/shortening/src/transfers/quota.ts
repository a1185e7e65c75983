import type { AccountCaller } from '@shorthop/contracts';
import { DAY_MS, type WindowCounter } from '@shorthop/platform';

/** One import's share of an account's links a day. */
export interface Quota {
  /** How many of `wanted` links may be imported now. */
  take(wanted: number): Promise<number>;
  giveBack(unused: number): Promise<void>;
  resetsInMs(): number;
}

export interface QuotaParts {
  counter: WindowCounter;
  /** Null for no limit. */
  importsPerDay: number | null;
}

const unlimited: Quota = {
  take: async (wanted) => wanted,
  giveBack: async () => undefined,
  resetsInMs: () => 0,
};

export function quotaFor(
  account: AccountCaller,
  isDryRun: boolean,
  { counter, importsPerDay }: QuotaParts,
): Quota {
  if (importsPerDay === null || account.role === 'admin') return unlimited;
  let resetsInMs = 0;
  let pretended = 0;

  /** A dry run reads the day's count, and keeps to itself what it would add. */
  async function add(amount: number): Promise<number> {
    if (isDryRun) pretended += amount;
    const count = await counter.add(`imports:${account.id}`, isDryRun ? 0 : amount, DAY_MS);
    resetsInMs = count.resetsInMs;
    return count.total + pretended;
  }

  async function giveBack(unused: number): Promise<void> {
    if (unused > 0) await add(-unused);
  }

  return {
    async take(wanted) {
      if (wanted === 0) return 0;
      const excess = Math.min(wanted, Math.max(0, (await add(wanted)) - importsPerDay));
      await giveBack(excess);
      return wanted - excess;
    },
    giveBack,
    resetsInMs: () => resetsInMs,
  };
}
