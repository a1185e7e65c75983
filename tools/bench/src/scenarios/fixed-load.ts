import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { exactly, figure, inRounds, median, sum, timeMs, under, type Figure } from '../figures';
import { createLoad, visitLoad } from '../load/loads';
import { runPaced, type PacedResult } from '../load/paced';
import { addressAt } from '../load/visitors';
import type { Run, Scenario } from '../scenario';
import { seededYear, seedEmbeddedClicks } from '../seed/clicks';
import { writeImportFile } from '../seed/import-file';
import { startBare } from '../subjects/bare';
import { startClusterInstance } from '../subjects/cluster';
import { prepareEmbedded, serveEmbedded, startEmbedded } from '../subjects/embedded';
import { awaitCounts, clicksCounted, command, get, signIn, type Instance } from '../subjects/instance';
import { cpuMicroseconds } from '../subjects/usage';

const SIGN_INS = 50;

type Results = [visits: PacedResult, creates: PacedResult];

function plannedLoad(
  { links, rate }: Run,
  { url, owner }: Instance,
): (until: Promise<unknown>) => Promise<Results> {
  const [visits, creates] = [visitLoad(links, rate), createLoad(owner.apiKey, rate / 100)];
  return (until) => Promise.all([runPaced(url, visits, until), runPaced(url, creates, until)]);
}

/** The bare server's p99 under the same visits shows how much of ours is the machine and the load generator. */
async function holdPlannedLoad(
  run: Run,
  shorthop: Instance,
  roles: Record<string, number[]>,
): Promise<Figure[]> {
  const bareServer = await startBare(run);
  const bareVisits = visitLoad(run.links, run.rate);
  const apply = plannedLoad(run, shorthop);
  const [, ...rounds] = await inRounds(run.rounds + 1, async () => {
    const bare = await runPaced(bareServer.url, bareVisits, sleep(run.seconds * 1000));
    const [startedAt, cpuBefore] = [performance.now(), Object.values(roles).map(cpuMicroseconds)];
    const [visits, creates] = await apply(sleep(run.seconds * 1000));
    const cores = Object.values(roles).map(
      (pids, index) =>
        (cpuMicroseconds(pids) - (cpuBefore[index] ?? 0)) / ((performance.now() - startedAt) * 1000),
    );
    return { bare, visits, creates, cores, ...(await awaitCounts(shorthop)) };
  });

  const bareP99 = median(rounds.map(({ bare }) => bare.p99Ms));
  return [
    figure('redirect p99, bare server', bareP99, 'ms'),
    under(Math.max(10, 2 * bareP99), 'redirect p99', median(rounds.map(({ visits }) => visits.p99Ms)), 'ms'),
    under(50, 'create p99', median(rounds.map(({ creates }) => creates.p99Ms)), 'ms'),
    exactly(0, 'errors', sum(rounds.map(({ visits, creates }) => visits.errors + creates.errors))),
    under(2000, 'until the last click shows', median(rounds.map(({ waitedMs }) => waitedMs)), 'ms'),
    ...rounds.slice(-1).map(({ check }) => check),
    ...Object.keys(roles).map((role, index) =>
      figure(`CPU, ${role}`, median(rounds.map(({ cores }) => cores[index] ?? 0)), 'cores'),
    ),
  ];
}

export const steady: Scenario = {
  about: 'a fixed rate of redirects and creates, embedded, each timed from when it was due',
  async measure(run) {
    const shorthop = await startEmbedded(run, run.links);
    return holdPlannedLoad(run, shorthop, { 'all roles': shorthop.pids });
  },
};

export const steadyCluster: Scenario = {
  about: 'the same in a cluster, with all its servers on this machine',
  async measure(run) {
    const shorthop = await startClusterInstance(run);
    await shorthop.startAnalytics();
    await awaitCounts(shorthop);
    return holdPlannedLoad(run, shorthop, shorthop.roles);
  },
};

export const busy: Scenario = {
  about: 'that embedded load beside a burst of sign-ins, an import, a backup and a year of statistics',
  async measure(run) {
    const rows = Math.ceil(run.accountLinks / 10);
    const prepared = await prepareEmbedded(run, Math.max(rows, run.links));
    await seedEmbeddedClicks(prepared, run.links, Math.ceil(run.clicks / 10));
    const file = await writeImportFile(run.scratch, rows);
    const shorthop = await serveEmbedded(run, prepared);
    const seeded = await clicksCounted(shorthop);
    const apply = plannedLoad(run, shorthop);
    await apply(sleep(run.seconds * 1000));

    const signInFrom = (_: unknown, index: number): Promise<unknown> =>
      signIn(shorthop.url, { 'X-Forwarded-For': addressAt(index) });
    const chores = Promise.all(
      Object.entries({
        [`${SIGN_INS} sign-ins`]: () => Promise.all(Array.from({ length: SIGN_INS }, signInFrom)),
        import: () => command(shorthop.settings, ['import', file]),
        backup: () => command(shorthop.settings, ['backup', join(run.scratch, 'backups')]),
        statistics: () => get(shorthop, `/stats?${seededYear()}`),
      }).map(async ([name, chore]) => figure(name, (await timeMs(chore)) / 1000, 's')),
    );
    const [visits, creates] = await apply(chores);
    return [
      under(50, 'redirect p99', visits.p99Ms, 'ms'),
      figure('create p99', creates.p99Ms, 'ms'),
      exactly(0, 'errors', visits.errors + creates.errors),
      (await awaitCounts(shorthop, seeded)).check,
      ...(await chores),
    ];
  },
};
