import { setTimeout as sleep } from 'node:timers/promises';
import { exactly, figure } from '../figures';
import { createLoad, visitLoad } from '../load/loads';
import { runPaced } from '../load/paced';
import type { Scenario } from '../scenario';
import { startEmbedded } from '../subjects/embedded';
import { peakMegabytes } from '../subjects/usage';

const CREATES = { perSecond: 3000, connections: 4000 };
const BURST_MS = 4000;

export const overload: Scenario = {
  about: 'far more creates than an embedded Shorthop can make, and then an ordinary rate',
  async measure(run) {
    const { url, pids, owner } = await startEmbedded(run, run.links);
    const [visits, creates] = [visitLoad(run.links, run.rate / 10), createLoad(owner.apiKey, run.rate / 100)];
    const burst = runPaced(url, { ...creates, ...CREATES, statuses: [201, 503] }, sleep(BURST_MS));
    const [{ errors, shed }, beside, peak] = await Promise.all([
      burst,
      runPaced(url, visits, burst),
      peakMegabytes(pids, burst),
    ]);
    const after = await runPaced(url, creates, sleep(run.seconds * 1000));
    return [
      figure('creates answered 503', shed),
      exactly(0, 'creates answered neither 201 nor 503', errors),
      figure('heap and buffers at most', peak, 'MB'),
      exactly(0, "visitors' errors", beside.errors),
      figure('create p99 afterwards', after.p99Ms, 'ms'),
      exactly(0, 'errors afterwards', after.errors),
    ];
  },
};
