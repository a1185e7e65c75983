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

const host: ThreadHost<object> = {
  api: {},
  async start() {
    host.api = await (await modules[name]()).start(input);
  },
  metrics: () => register.getMetricsAsJSON(),
};

log.level = input.settings.LOG_LEVEL;
keepErrorClassesAcrossThreads();
expose(host, port);
