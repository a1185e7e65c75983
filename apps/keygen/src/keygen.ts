import { randomBytes } from 'node:crypto';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { Gauge } from 'prom-client';
import type { KeygenService } from '@shorthop/contracts';
import { UnavailableError } from '@shorthop/platform';
import { codeCount, createPermutation } from './codes/permutation';
import type { CounterStore } from './counters/counter-store';

export interface KeygenStores {
  counters: CounterStore;
}

const CODES_PER_TURN = 64;

const keysLeft = new Gauge({
  name: 'shorthop_keys_left',
  help: 'Codes of each length that had not been leased, as of the latest lease by this process.',
  labelNames: ['length'],
  aggregator: 'min',
});

export function createKeygen({ counters }: KeygenStores): KeygenService {
  return {
    async lease({ length, count }) {
      const { next, key } = await counters.advance(length, count, randomBytes(32).toString('hex'));
      const left = codeCount(length) - next;
      keysLeft.set({ length }, Math.max(left, 0));
      if (left < 0) throw new UnavailableError(`the supply of ${length}-character codes`);

      const codeFor = createPermutation(Buffer.from(key, 'hex'), length);
      const codes: string[] = [];
      for (let number = next - count; number < next; number++) {
        if (codes.push(codeFor(number)) % CODES_PER_TURN === 0) await nextTurn();
      }
      return codes;
    },
  };
}
