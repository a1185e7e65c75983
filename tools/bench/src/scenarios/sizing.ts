import { setTimeout as sleep } from 'node:timers/promises';
import { exactly, figure, inRounds, under, type Figure } from '../figures';
import { createLoad } from '../load/loads';
import { runPaced } from '../load/paced';
import { runWrk, type WrkLoad } from '../load/wrk';
import type { Run, Scenario } from '../scenario';
import { startClusterInstance, type ClusterInstance } from '../subjects/cluster';
import { collectionBytes, redisBytes, topicBytes, type CollectionBytes } from '../subjects/footprint';
import { awaitCounts, redirectsServed } from '../subjects/instance';
import { cpuMicroseconds } from '../subjects/usage';

/** `work` resolves to how many it did. */
async function cpuEach(
  { roles }: ClusterInstance,
  what: string,
  parts: string[],
  work: () => Promise<number>,
): Promise<Figure[]> {
  const before = parts.map((part) => cpuMicroseconds(roles[part] ?? []));
  const count = await work();
  return parts.map((part, index) =>
    figure(`CPU ${what}, ${part}`, (cpuMicroseconds(roles[part] ?? []) - (before[index] ?? 0)) / count, 'µs'),
  );
}

function bytesEach(what: string, { documents, stored, indexes }: CollectionBytes, count: number): Figure[] {
  return [
    figure(`${what} in MongoDB, uncompressed`, documents / count, 'bytes'),
    figure(`${what} in MongoDB, on disk`, stored / count, 'bytes'),
    figure(`${what} in MongoDB's indexes`, indexes / count, 'bytes'),
  ];
}

/** Measures one round, after the others have let V8 compile the code. */
async function createCosts(run: Run, shorthop: ClusterInstance): Promise<Figure[]> {
  const load = createLoad(shorthop.owner.apiKey, run.rate / 100);
  let errors = 0;
  async function create(): Promise<number> {
    errors += (await runPaced(shorthop.url, load, sleep(run.seconds * 1000))).errors;
    return load.perSecond * run.seconds;
  }
  await inRounds(run.rounds, create);
  const ours = [...(shorthop.roles.gateway ?? []), ...(shorthop.roles.shortening ?? [])];
  const before = cpuMicroseconds(ours);
  const figures = await cpuEach(shorthop, 'a create', ['gateway', 'shortening', 'MongoDB'], create);
  const totalMs = (cpuMicroseconds(ours) - before) / (load.perSecond * run.seconds) / 1000;
  return [
    ...figures,
    under(3, 'CPU a create, gateway and shortening', totalMs, 'ms'),
    exactly(0, 'failed creates', errors),
  ];
}

export const clusterCreates: Scenario = {
  about: "what a create costs each of a cluster's parts",
  async measure(run) {
    const shorthop = await startClusterInstance({ ...run, links: 1 });
    await shorthop.startAnalytics();
    return createCosts(run, shorthop);
  },
};

export const sizing: Scenario = {
  about: "what a link, a visit and a create cost each of a cluster's parts",
  async measure(run) {
    const stored = run.links + Math.ceil(run.accountLinks / 10);
    const shorthop = await startClusterInstance(run, stored);
    const { url, settings } = shorthop;
    let errors = 0;
    async function visit(load: WrkLoad): Promise<number> {
      const result = await runWrk(url, load);
      errors += result.errors;
      return result.requests;
    }

    const figures = bytesEach('a link', await collectionBytes(settings, ['links']), stored);
    const redisBefore = await redisBytes(settings);
    const visitParts = ['gateway', 'redirect', 'Redis', 'MongoDB', 'Kafka'];
    figures.push(
      ...(await cpuEach(shorthop, 'a cache miss', visitParts, () => visit({ ...run, pattern: 'once' }))),
    );
    const clicks = await redirectsServed(shorthop);
    figures.push(
      figure('a link in Redis', ((await redisBytes(settings)) - redisBefore) / (clicks - run.links), 'bytes'),
    );

    await shorthop.startAnalytics();
    await awaitCounts(shorthop);
    figures.push(...(await createCosts(run, shorthop)));

    await shorthop.stopAnalytics();
    await visit(run);
    return [
      ...figures,
      ...(await cpuEach(shorthop, 'a cache hit', visitParts, () => visit(run))),
      figure('a click in Kafka', (await topicBytes(settings)) / (await redirectsServed(shorthop)), 'bytes'),
      exactly(0, 'errors', errors),
    ];
  },
};
