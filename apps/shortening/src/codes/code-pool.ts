import { setImmediate as nextTurn } from 'node:timers/promises';
import type { CodeLength, KeygenService } from '@shorthop/contracts';
import { repeat, type Stoppable } from '@shorthop/platform';
import { Gauge } from 'prom-client';

export interface CodePool extends Stoppable {
  /** Throws `UnavailableError` when the codes in hand have run out and keygen is away. */
  take(length: CodeLength): Promise<string>;
}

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

export function createCodePool(keygen: KeygenService): CodePool {
  const held: Record<CodeLength, string[]> = { 6: [], 8: [], 16: [] };
  const leasing = new Map<CodeLength, Promise<unknown>>();

  function lease(length: CodeLength): Promise<unknown> {
    const underWay =
      leasing.get(length) ??
      keygen
        .lease({ length, count: STOCK[length].leaseSize })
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
    async take(length) {
      for (;;) {
        const code = held[length].pop();
        if (code !== undefined) return code;
        await lease(length);
      }
    },
    stop: () => topUp.stop(),
  };
}
