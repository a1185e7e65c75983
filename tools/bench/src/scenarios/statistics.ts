import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { API_PREFIX } from '@shorthop/contracts';
import { exactly, figure, inRounds, median, sum, timeMs, under, type Figure } from '../figures';
import { call, newAccount } from '../load/greedy-loads';
import { visitLoad } from '../load/loads';
import { runPaced } from '../load/paced';
import { codeAt } from '../load/traffic';
import { runWrk } from '../load/wrk';
import type { Run, Scenario } from '../scenario';
import { seedClusterClicks, seededYear, seedEmbeddedClicks } from '../seed/clicks';
import { startClusterInstance } from '../subjects/cluster';
import { prepareEmbedded, serveEmbedded, startEmbedded } from '../subjects/embedded';
import { get, type Instance } from '../subjects/instance';
import { memoryMegabytes, untilIdle } from '../subjects/usage';

const PAUSE_BETWEEN_QUERIES_MS = 500;
const WIDE_QUERIES = 150;

/** The median, after one call that warms the code and the caches up. */
async function timeCall(run: Run, shorthop: Instance, path: string): Promise<number> {
  const [, ...times] = await inRounds(run.rounds + 1, () => timeMs(() => get(shorthop, path)));
  return median(times);
}

async function checkSeeded(shorthop: Instance, count: number): Promise<Figure> {
  const { clicks, bots } = await get<{ clicks: number; bots: number }>(shorthop, `/stats?${seededYear()}`);
  return exactly(count, 'clicks in the year', clicks + bots);
}

async function timeQueries(run: Run, shorthop: Instance): Promise<Figure[]> {
  const time = (path: string): Promise<number> => timeCall(run, shorthop, path);
  const year = seededYear();
  return [
    under(200, '30 days', await time('/stats?tz=Europe/Berlin'), 'ms'),
    under(1200, 'the year', await time(`/stats?${year}`), 'ms'),
    under(600, 'the year in one country, with a tenth of it', await time(`/stats?${year}&country=DE`), 'ms'),
    figure('the year on phones, with half of it', await time(`/stats?${year}&device=phone`), 'ms'),
    figure('the year of the busiest link', await time(`/links/${codeAt(0)}/stats?${year}`), 'ms'),
    figure('the newest 50 clicks', await time(`/clicks?${year}`), 'ms'),
    under(50, 'a page of 50 links with their totals', await time('/links?limit=50'), 'ms'),
    figure('the same, sorted by clicks', await time('/links?limit=50&sort=clicks'), 'ms'),
  ];
}

async function askForTheYear(shorthop: Instance, seconds: number): Promise<void> {
  const endAt = performance.now() + seconds * 1000;
  while (performance.now() < endAt) {
    await get(shorthop, `/stats?${seededYear()}`);
    await sleep(PAUSE_BETWEEN_QUERIES_MS);
  }
}

async function redirectsBesideQueries(run: Run, shorthop: Instance): Promise<Figure[]> {
  const visits = visitLoad(run.links, run.rate);
  const [, alone] = await inRounds(2, () => runPaced(shorthop.url, visits, sleep(run.seconds * 1000)));
  const asking = askForTheYear(shorthop, run.seconds);
  const [beside] = await Promise.all([runPaced(shorthop.url, visits, asking), asking]);
  const aloneMs = alone?.p99Ms ?? NaN;
  const [fullSpeed] = await Promise.all([runWrk(shorthop.url, run), askForTheYear(shorthop, run.seconds)]);
  return [
    figure('redirect p99 alone', aloneMs, 'ms'),
    under(2 * aloneMs, 'redirect p99 beside queries for the year', beside.p99Ms, 'ms'),
    under(550, 'peak resident, at full speed beside them', memoryMegabytes(shorthop.pids, 'VmHWM'), 'MB'),
    exactly(0, 'errors', beside.errors + fullSpeed.errors),
  ];
}

async function anotherBesideWideQueries({ url, owner, pids }: Instance): Promise<Figure[]> {
  const other = await newAccount(url, '198.51.100.1');
  await untilIdle(pids);
  const leaving = new AbortController();
  const request = { headers: { Authorization: `Bearer ${owner.apiKey}` }, signal: leaving.signal };
  const wide = Promise.allSettled(
    Array.from({ length: WIDE_QUERIES }, () => fetch(`${url}${API_PREFIX}/stats?${seededYear()}`, request)),
  );
  await sleep(PAUSE_BETWEEN_QUERIES_MS);
  let status = 0;
  const tookMs = await timeMs(async () => (status = await call(other, 'GET', `${API_PREFIX}/stats`)));
  leaving.abort();
  await wide;
  return [
    under(1000, `another's statistics beside ${WIDE_QUERIES} for the year`, tookMs, 'ms'),
    exactly(200, 'its status', status),
  ];
}

async function idleMegabytes(run: Run): Promise<number> {
  const shorthop = await startEmbedded(run, 0);
  // The first query opens the click log.
  await get(shorthop, '/stats');
  await untilIdle(shorthop.pids);
  return memoryMegabytes(shorthop.pids, 'VmRSS');
}

export const statistics: Scenario = {
  about: "a year of a workspace's clicks, embedded: queries, disk, memory, and redirects beside the queries",
  async measure(run) {
    const idle = await idleMegabytes(run);
    const prepared = await prepareEmbedded(run, run.links);
    await seedEmbeddedClicks(prepared, run.links, run.clicks);
    const files = readdirSync(prepared.dataDir).filter((name) => name.startsWith('clicks.'));
    const bytes = sum(files.map((name) => statSync(join(prepared.dataDir, name)).size));
    await run.seeded();

    const shorthop = await serveEmbedded(run, prepared);
    return [
      await checkSeeded(shorthop, run.clicks),
      ...(await timeQueries(run, shorthop)),
      under(25, 'a click on disk', bytes / run.clicks, 'bytes'),
      under(250, 'resident, idle and empty', idle, 'MB'),
      ...(await redirectsBesideQueries(run, shorthop)),
      ...(await anotherBesideWideQueries(shorthop)),
    ];
  },
};

export const clusterStatistics: Scenario = {
  about: "a year of a workspace's clicks in a cluster",
  async measure(run) {
    const count = Math.ceil(run.clicks / 5);
    const shorthop = await startClusterInstance({ ...run, links: 0 }, run.links);
    await seedClusterClicks(shorthop, run.links, count);
    await run.seeded();

    await shorthop.startAnalytics();
    await untilIdle(shorthop.roles.analytics ?? []);
    const time = (path: string): Promise<number> => timeCall(run, shorthop, path);
    return [
      await checkSeeded(shorthop, count),
      under(500, 'the year', await time(`/stats?${seededYear()}`), 'ms'),
      figure('30 days', await time('/stats?tz=Europe/Berlin'), 'ms'),
      figure('30 days in one country', await time('/stats?tz=Europe/Berlin&country=DE'), 'ms'),
      figure('a page of 50 links with their totals', await time('/links?limit=50'), 'ms'),
    ];
  },
};
