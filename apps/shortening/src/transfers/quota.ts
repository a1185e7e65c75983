import { can, Problem, tryAgainIn, type AccountCaller } from '@shorthop/contracts';
import { chargeLimit, DAY_MS, SECOND_MS, type Charge, type WindowCounter } from '@shorthop/platform';

/** One import's share of an account's links a day. */
export interface Quota {
  /** How many of `wanted` links may be imported now. */
  take(wanted: number): Promise<number>;
  /** Returns part of what the last `take` granted. */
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

/** Reads the real counts, and keeps to itself what a dry run would add to them. */
function withoutWrites(counter: WindowCounter): WindowCounter {
  let added = 0;
  return {
    async add(key, amount, windowMs) {
      added += amount;
      const { total, resetsInMs } = await counter.add(key, 0, windowMs);
      return { total: total + added, resetsInMs };
    },
  };
}

async function chargeDryRun(
  counter: WindowCounter,
  accountId: string,
  links: number,
  max: number,
): Promise<void> {
  const limit = { key: `dry-runs:${accountId}`, max, windowMs: DAY_MS };
  const { granted, retryAfterSeconds } = await chargeLimit(counter, limit, links);
  if (granted === links) return;
  const detail = `Dry runs may try ${max.toLocaleString('en')} links a day. ${tryAgainIn(retryAfterSeconds)} You can import without one.`;
  throw new Problem('rate_limited', detail, { field: 'dry_run', retryAfterSeconds });
}

export function quotaFor(
  account: AccountCaller,
  isDryRun: boolean,
  { counter, importsPerDay }: QuotaParts,
): Quota {
  if (importsPerDay === null || can(account, 'exceedQuotas', null)) return unlimited;
  const imports = isDryRun ? withoutWrites(counter) : counter;
  const limit = { key: `imports:${account.id}`, max: importsPerDay, windowMs: DAY_MS, grantsPart: true };
  let last: Charge | undefined;

  return {
    async take(wanted) {
      if (wanted === 0) return 0;
      last = await chargeLimit(imports, limit, wanted);
      if (isDryRun) await chargeDryRun(counter, account.id, last.granted, DRY_RUN_FACTOR * importsPerDay);
      return last.granted;
    },
    giveBack: async (unused) => last?.refund(unused),
    resetsInMs: () => (last?.retryAfterSeconds ?? 0) * SECOND_MS,
  };
}
