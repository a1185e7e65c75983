import assert from 'node:assert';
import { randomBytes, randomInt } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@shorthop/cluster';
import type { Client } from './client';
import type { Operation } from './history';

export interface Traffic {
  /** Links that nobody edits, already in the cache. */
  steadyCodes: string[];
  /** Resolves once this many more visits and writes have been answered. */
  progress(visits?: number, writes?: number): Promise<void>;
  /** Waits for the requests under way, then visits once more every link that was written. */
  stop(): Promise<void>;
}

export const VISITORS = 4;
const WRITERS = 2;
const EDITS_A_LINK = 3;
const VISIT_PAUSE_MS = 40;
const WRITE_PAUSE_MS = 150;
/** Ends the traffic of a test that failed before it could. */
const MAX_DURATION_MS = 170_000;

const running = new Set<AbortController>();

export function abandonTraffic(): void {
  for (const stopper of running) stopper.abort();
  running.clear();
}

export const times = <T>(count: number, make: () => Promise<T>): Promise<T[]> =>
  Promise.all(Array.from({ length: count }, make));

/** New links, each visited once and so in the cache. */
export function cachedLinks(client: Client, count: number): Promise<string[]> {
  return times(count, async () => {
    const { code, status } = await client.create();
    assert(status === 201 || status === 202, `a create answered ${status}`);
    assert.equal((await client.visit(code)).status, 302);
    return code;
  });
}

/** Writers take link after link from unknown through created and edited to deleted, while visitors watch them. */
export async function startTraffic(client: Client): Promise<Traffic> {
  const { history } = client;
  const steadyCodes = await cachedLinks(client, 2);
  const watched = [...steadyCodes];
  const stopper = new AbortController();
  running.add(stopper);
  const endsAt = Date.now() + MAX_DURATION_MS;
  const goesOn = (): boolean => !stopper.signal.aborted && Date.now() < endsAt;

  async function liveOneLife(slot: number): Promise<void> {
    const alias = randomBytes(6).toString('hex');
    watched[slot] = alias;
    await client.visit(alias);
    const edits = Array.from({ length: EDITS_A_LINK }, () => () => client.edit(alias));
    const steps: (() => Promise<Operation>)[] = [
      () => client.create({ alias }),
      ...edits,
      () => client.remove(alias),
    ];
    for (const step of steps) {
      const { status } = await step();
      await client.visit(alias);
      await sleep(WRITE_PAUSE_MS);
      if (!goesOn() || status < 200 || status > 299) return;
    }
  }

  const writing = Array.from({ length: WRITERS }, async (_, index) => {
    while (goesOn()) await liveOneLife(steadyCodes.length + index);
  });
  const visiting = times(VISITORS, async () => {
    while (goesOn()) {
      await client.visit(String(watched[randomInt(watched.length)]));
      await sleep(VISIT_PAUSE_MS);
    }
  });

  async function progress(visits = 30, writes = 4): Promise<void> {
    const goal = { visits: history.visits.length + visits, writes: history.writes.length + writes };
    await until(() => assert(history.visits.length >= goal.visits && history.writes.length >= goal.writes));
  }

  await progress();
  return {
    steadyCodes,
    progress,
    async stop() {
      stopper.abort();
      await Promise.all([visiting, ...writing]);
      await Promise.all(
        [...new Set(history.writes.map(({ code }) => code))].map((code) => client.visit(code)),
      );
    },
  };
}
