import { constants, getPriority, setPriority } from 'node:os';
import { workerData } from 'node:worker_threads';
import { log } from '@shorthop/platform';
import { expose, type Endpoint } from 'comlink';
import { register } from 'prom-client';
import { keepErrorClassesAcrossThreads } from './errors-across-threads';
import type { ThreadHost, ThreadInput, ThreadName } from './start-thread';

const modules: Record<ThreadName, () => Promise<{ start(input: ThreadInput): Promise<object> }>> = {
  accounts: () => import('./accounts-thread'),
  shortening: () => import('./shortening-thread'),
  analytics: () => import('./analytics-thread'),
};

const { name, input, port } = workerData as { name: ThreadName; input: ThreadInput; port: Endpoint };

const NICER_BY = 7;

/** When cores are short, visits go first. Only Linux keeps a priority for each thread. */
function giveWayToVisits(): void {
  if (process.platform !== 'linux') return;
  setPriority(Math.min(getPriority() + NICER_BY, constants.priority.PRIORITY_LOW));
}

const host: ThreadHost<object> = {
  api: {},
  async start() {
    host.api = await (await modules[name]()).start(input);
    giveWayToVisits();
  },
  metrics: () => register.getMetricsAsJSON(),
};

log.level = input.settings.LOG_LEVEL;
keepErrorClassesAcrossThreads();
expose(host, port);
