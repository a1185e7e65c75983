import { MessageChannel, Worker } from 'node:worker_threads';
import { log, withDeadline, type Stoppable } from '@shorthop/platform';
import { wrap } from 'comlink';
import type { ThreadName } from '../serve/role-table';
import type { ThreadPlan } from '../serve/start-parts';
import { keepErrorClassesAcrossThreads } from './errors-across-threads';
import type { ThreadControl } from './thread';

type WorkerName = Exclude<ThreadName, 'main'>;

/** By default V8 grows each busy thread's young generation to 48 MB. Only imports gain enough from that. */
const YOUNG_GENERATION_MB: Record<WorkerName, number> = { api: 48, analytics: 12 };
/** A health probe waits this long for a busy thread, and then uses what that thread last reported. */
const REPORT_WAIT_MS = 500;

interface Thread extends Stoppable {
  started: Promise<void>;
  metrics(): Promise<object[]>;
  dependenciesDown(): Promise<string[]>;
}

export function startThread(name: WorkerName, plan: ThreadPlan): Thread {
  keepErrorClassesAcrossThreads();
  const { port1, port2: controlPort } = new MessageChannel();
  const worker = new Worker(new URL('thread.js', import.meta.url), {
    workerData: { plan, controlPort },
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB[name] },
    transferList: [controlPort, ...plan.callPorts.values(), ...plan.servePorts.map(([, port]) => port)],
  });
  worker.on('error', (error) => {
    // Half a Shorthop would look healthy; a supervisor restarts a whole one.
    log.fatal({ thread: name, err: error }, 'a worker thread crashed');
    process.exit(1);
  });

  const control = wrap<ThreadControl>(port1);
  let down: string[] = [];
  return {
    started: control.start(),
    metrics: () => control.metrics(),
    async dependenciesDown() {
      const asking = control.dependenciesDown().then((names) => (down = names));
      await withDeadline(asking, REPORT_WAIT_MS);
      return down;
    },
    async stop() {
      await control.stop();
      await worker.terminate();
    },
  };
}
