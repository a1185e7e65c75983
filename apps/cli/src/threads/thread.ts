import { workerData } from 'node:worker_threads';
import { dependenciesDown, log } from '@shorthop/platform';
import { expose, type Endpoint } from 'comlink';
import { register } from 'prom-client';
import { createStopStack, startParts, type ThreadPlan } from '../serve/start-parts';
import { sendWarningsToLog } from '../serve/warnings';
import { keepErrorClassesAcrossThreads } from './errors-across-threads';

const { plan, controlPort } = workerData as { plan: ThreadPlan; controlPort: Endpoint };
const stack = createStopStack();

const control = {
  async start(): Promise<void> {
    await startParts(plan, stack.keep);
  },
  stop: (): Promise<void> => stack.stop(),
  metrics: (): Promise<object[]> => register.getMetricsAsJSON(),
  dependenciesDown,
};

export type ThreadControl = typeof control;

log.level = plan.settings.LOG_LEVEL;
sendWarningsToLog();
keepErrorClassesAcrossThreads();
expose(control, controlPort);
