import { mkdtemp } from 'node:fs/promises';
import { Agent } from 'node:http';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exactly, timeMs, under, type Figure } from '../figures';
import { call, callOk, greedyLoads, newAccount, type GreedyLoad } from '../load/greedy-loads';
import type { Run, Scenario } from '../scenario';
import { frontSettings, serve } from '../subjects/instance';
import { memoryMegabytes } from '../subjects/usage';

const PAUSE_MS = 250;
/** Calls that cost a password hash come in every so many rounds, as they would from a person. */
const HASH_EVERY_ROUNDS = 10;

interface Bystander {
  slowestMs: number;
  errors: number;
}

/** Returns what makes an ordinary account's calls, from an address of its own, until `load` has ended. */
async function prepareBystander(url: string): Promise<(load: Promise<unknown>) => Promise<Bystander>> {
  const { credentials, ...signedIn } = await newAccount(url, '198.51.100.1');
  // A program keeps its connection, which the load must not borrow. Each visitor opens a new one.
  const account = { ...signedIn, agent: new Agent({ keepAlive: true }) };
  const visitor = { url, address: '198.51.100.2', agent: false as const };
  const create = async (link: object): Promise<string> =>
    (await callOk<{ code: string }>(account, 'POST', '/api/v1/links', link)).code;
  const open = await create({ long_url: 'https://example.com/open' });
  const locked = await create({ long_url: 'https://example.com/locked', password: 'sesame' });

  function callsOf(round: number): (() => Promise<number>)[] {
    const long_url = `https://example.com/${round}`;
    const occasional = [
      () => call(account, 'POST', '/api/v1/auth/sign-in', credentials),
      () => call(visitor, 'POST', `/${locked}`, 'password=sesame'),
      () => call(account, 'POST', '/api/v1/imports', `URL\n${long_url}/imported\n`),
    ];
    return [
      () => call(visitor, 'GET', `/${open}`),
      () => call(account, 'POST', '/api/v1/links', { long_url }),
      () => call(account, 'GET', '/api/v1/links?limit=20'),
      ...(round % HASH_EVERY_ROUNDS === 2 ? occasional : []),
    ];
  }

  // The first import loads code, which is no part of what is measured.
  await call(account, 'POST', '/api/v1/imports', 'URL\nhttps://example.com/first\n');
  return async (load) => {
    const state = { slowestMs: 0, errors: 0, isOver: false };
    void Promise.allSettled([load]).then(() => (state.isOver = true));
    for (let round = 0; !state.isOver; round += 1) {
      for (const makeCall of callsOf(round)) {
        const tookMs = await timeMs(async () => (await makeCall()) < 400 || (state.errors += 1));
        state.slowestMs = Math.max(state.slowestMs, tookMs);
      }
      await sleep(PAUSE_MS);
    }
    return state;
  };
}

/** Each load gets a new server, because a process seldom gives memory back. */
async function measureLoad(
  run: Run,
  name: string,
  { settings: changes, apply }: GreedyLoad,
): Promise<Figure[]> {
  const dataDir = await mkdtemp(join(run.scratch, 'data-'));
  const { PORT, METRICS_PORT } = await frontSettings();
  const settings = { PORT, METRICS_PORT, DATA_DIR: dataDir, RATE_LIMITS: 'on', ...changes };
  const server = await serve(run, settings);
  const standBy = await prepareBystander(server.url);
  const load = apply(server.url, settings, run.largeWrites);
  const [{ slowestMs, errors }] = await Promise.all([standBy(load), load]);
  const peak = memoryMegabytes(server.pids, 'VmHWM');
  await server.signal('SIGKILL');
  return [
    under(600, `${name}: peak RSS`, peak, 'MB'),
    under(1000, `${name}: another's slowest call`, slowestMs, 'ms'),
    exactly(0, `${name}: another's errors`, errors),
  ];
}

export const greedy: Scenario = {
  about: "one caller's largest, slowest and costliest calls, beside another account's ordinary ones",
  async measure(run) {
    const figures: Figure[] = [];
    for (const [name, load] of Object.entries(greedyLoads))
      figures.push(...(await measureLoad(run, name, load)));
    return figures;
  },
};
