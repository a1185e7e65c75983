import { Problem, type AccountCaller } from '@shorthop/contracts';
import { DAY_MS, SECOND_MS, type WindowCounter } from '@shorthop/platform';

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

/** A dry run tells which codes are taken, so a day's dry runs together may try only this many days' links. */
const DRY_RUN_FACTOR = 10;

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

  async function chargeDryRun(links: number, max: number): Promise<void> {
    const count = await counter.add(`dry-runs:${account.id}`, links, DAY_MS);
    if (count.total <= max) return;
    await counter.add(`dry-runs:${account.id}`, -links, DAY_MS);
    throw new Problem(
      'rate_limited',
      `Dry runs may try ${max} links a day. Import without one, or try again tomorrow.`,
      {
        field: 'dry_run',
        retryAfterSeconds: Math.ceil(count.resetsInMs / SECOND_MS),
      },
    );
  }

  return {
    async take(wanted) {
      if (wanted === 0) return 0;
      const excess = Math.min(wanted, Math.max(0, (await add(wanted)) - importsPerDay));
      await giveBack(excess);
      if (isDryRun) await chargeDryRun(wanted - excess, DRY_RUN_FACTOR * importsPerDay);
      return wanted - excess;
    },
    giveBack,
    resetsInMs: () => resetsInMs,
  };
}
