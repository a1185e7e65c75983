import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CodeLength, KeygenService } from '@shorthop/contracts';
import { aliasId, type Domains, type LinkStore } from '@shorthop/links';
import { repeat, type Stoppable } from '@shorthop/platform';
import { Gauge } from 'prom-client';

/** The usual length holds a minute's worth at 100 creates a second. */
const STOCK: Record<CodeLength, { reserve: number; leaseSize: number }> = {
  6: { reserve: 100, leaseSize: 100 },
  8: { reserve: 6000, leaseSize: 500 },
  16: { reserve: 100, leaseSize: 100 },
};
const LENGTHS = [8, 6, 16] as const;
const TOP_UP_EVERY_MS = 250;

const codesHeld = new Gauge({
  name: 'shorthop_codes_held',
  help: 'Leased codes that this shortening instance can still issue without keygen.',
  labelNames: ['length'],
});

/** Drops the codes that equal an alias in some letter case: a link with one would take that alias's visits. */
async function withoutAliases(store: LinkStore, domain: string, codes: string[]): Promise<string[]> {
  const stored = await store.summaries(codes.map((code) => aliasId(domain, code)));
  return codes.filter((_, index) => !stored[index]?.isAlias);
}

/**
 * Keeps codes from keygen in hand. A whole lease is checked against the default domain's aliases at once, which saves
 * each create there a read. An alias made after that would have had to guess a code that nobody has seen.
 * `take` throws `UnavailableError` when the codes have run out and keygen is away.
 */
export function createCodePool(
  keygen: KeygenService,
  store: LinkStore,
  domains: Domains,
): Stoppable & { take: (length: CodeLength, domain: string) => Promise<string> } {
  const held: Record<CodeLength, string[]> = { 6: [], 8: [], 16: [] };
  const leasing = new Map<CodeLength, Promise<unknown>>();

  function lease(length: CodeLength): Promise<unknown> {
    const domain = domains.defaultDomain();
    const underWay =
      leasing.get(length) ??
      keygen
        .lease({ length, count: STOCK[length].leaseSize })
        .then((codes) => withoutAliases(store, domain, codes))
        .then((codes) => held[length].push(...codes))
        .finally(() => leasing.delete(length));
    leasing.set(length, underWay);
    return underWay;
  }

  const topUp = repeat('lease codes', TOP_UP_EVERY_MS, async (stopping) => {
    for (const length of LENGTHS) codesHeld.set({ length }, held[length].length);
    for (const length of LENGTHS) {
      while (held[length].length < STOCK[length].reserve && !stopping.aborted) {
        await lease(length);
        // Keygen may share this thread, and must not keep requests waiting.
        await nextTurn();
      }
    }
  });

  return {
    async take(length, domain) {
      for (;;) {
        const code = held[length].pop();
        if (code === undefined) await lease(length);
        else if (
          domain === domains.defaultDomain() ||
          (await withoutAliases(store, domain, [code])).length > 0
        )
          return code;
      }
    },
    stop: () => topUp.stop(),
  };
}
