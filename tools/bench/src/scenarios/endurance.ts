import { setTimeout as sleep } from 'node:timers/promises';
import { exactly, figure, inRounds, median, under } from '../figures';
import { visitLoad } from '../load/loads';
import { runPaced, type PacedResult } from '../load/paced';
import { runWrk } from '../load/wrk';
import type { Scenario } from '../scenario';
import { startEmbedded } from '../subjects/embedded';
import { awaitCounts, get, type Instance } from '../subjects/instance';
import { memoryMegabytes, peakMegabytes } from '../subjects/usage';

const OTHER_VISITS_A_SECOND = 200;
const SAMPLES = 30;

export const flood: Scenario = {
  about: 'unknown codes at full speed, each from a new address, beside ordinary visitors',
  async measure(run) {
    const { url, pids } = await startEmbedded(run, run.links);
    let flooders = 0;
    async function floodUpTo(addresses: number): Promise<void> {
      while (flooders < addresses) {
        const { requests } = await runWrk(url, {
          ...run,
          seconds: 2,
          pattern: 'once',
          firstFlooder: flooders,
        });
        if (requests === 0) throw new Error('Shorthop stopped answering.');
        flooders += requests;
      }
    }

    const others = visitLoad(run.links, OTHER_VISITS_A_SECOND);
    async function phase(addresses: number): Promise<[megabytes: number, visits: PacedResult]> {
      const flooding = floodUpTo(Math.max(addresses, flooders + 1));
      return Promise.all([peakMegabytes(pids, flooding), runPaced(url, others, flooding)]);
    }
    const [early] = await phase(run.addresses / 2);
    const [late, visits] = await phase(run.addresses);
    return [
      figure('addresses', flooders),
      figure('heap and buffers in the first half', early, 'MB'),
      under(early * 1.1, 'heap and buffers in the second half', late, 'MB'),
      figure("other visitors' p99", visits.p99Ms, 'ms'),
      exactly(0, "other visitors' errors", visits.errors),
    ];
  },
};

/** Counting all the clicks would take seconds, and under this load can pass a query's deadline. */
async function newestClickAgeMs(shorthop: Instance): Promise<number> {
  const askedAt = Date.now();
  const { clicks } = await get<{ clicks: [{ at: string }] }>(shorthop, '/clicks?limit=1');
  return askedAt - Date.parse(clicks[0].at);
}

export const soak: Scenario = {
  about: 'embedded redirects at full speed for a long time',
  async measure(run) {
    const shorthop = await startEmbedded(run, run.links);
    const [load, samples] = await Promise.all([
      runWrk(shorthop.url, { ...run, seconds: run.soakSeconds }),
      inRounds(SAMPLES, async () => {
        await sleep((run.soakSeconds * 900) / SAMPLES);
        const behindMs = await newestClickAgeMs(shorthop);
        return { behindMs, megabytes: memoryMegabytes(shorthop.pids, 'RssAnon') };
      }),
    ]);
    const memory = samples.map(({ megabytes }) => megabytes);
    const first = median(memory.slice(0, SAMPLES / 3));
    return [
      figure('redirects', load.requests / load.seconds, '/s'),
      exactly(0, 'errors', load.errors),
      figure('heap and buffers in the first third', first, 'MB'),
      under(first * 1.1, 'heap and buffers in the last third', median(memory.slice(-SAMPLES / 3)), 'MB'),
      under(2000, 'counting behind at most', Math.max(0, ...samples.map(({ behindMs }) => behindMs)), 'ms'),
      (await awaitCounts(shorthop)).check,
    ];
  },
};
