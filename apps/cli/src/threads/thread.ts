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

const { name, input, hostPort, apiPort } = workerData as {
  name: ThreadName;
  input: ThreadInput;
  hostPort: Endpoint;
  apiPort: Endpoint;
};

const host: ThreadHost = {
  async start() {
    // Calls that came early have been waiting in the port.
    expose(await (await modules[name]()).start(input), apiPort);
  },
  metrics: () => register.getMetricsAsJSON(),
};

log.level = input.settings.LOG_LEVEL;
keepErrorClassesAcrossThreads();
expose(host, hostPort);
