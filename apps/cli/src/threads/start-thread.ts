import { MessageChannel, Worker, type MessagePort } from 'node:worker_threads';
import { log, type Stoppable } from '@shorthop/platform';
import { wrap, type Endpoint } from 'comlink';
import type { Settings } from '../settings/settings';
import { keepErrorClassesAcrossThreads } from './errors-across-threads';

export type ThreadName = 'accounts' | 'shortening' | 'analytics';

/** Left alone, V8 grows each busy thread's to 48 MB. Only imports gain enough from that. */
const YOUNG_GENERATION_MB: Record<ThreadName, number> = { accounts: 3, analytics: 12, shortening: 48 };

export interface ThreadInput {
  settings: Settings;
  secret: string;
  /** The line from shortening to analytics, which does not pass through the main thread. */
  peer?: MessagePort;
}

export interface ThreadHost {
  start(): Promise<void>;
  metrics(): Promise<object[]>;
}

export interface Thread<Api> extends Stoppable {
  /** Usable at once: a call waits until the thread has started. Every method must be asynchronous. */
  api: Api;
  started: Promise<void>;
  metrics(): Promise<object[]>;
}

/** The other end of `port`, as if it were an object in this thread. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows what is exposed there
export function connectThread<Api>(port: MessagePort): Api {
  return wrap(port as unknown as Endpoint) as Api;
}

export function startThread<Api extends Stoppable>(name: ThreadName, input: ThreadInput): Thread<Api> {
  keepErrorClassesAcrossThreads();
  const [toHost, toApi] = [new MessageChannel(), new MessageChannel()];
  const worker = new Worker(new URL('thread.js', import.meta.url), {
    workerData: { name, input, hostPort: toHost.port2, apiPort: toApi.port2 },
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB[name] },
    transferList: [toHost.port2, toApi.port2, ...(input.peer ? [input.peer] : [])],
  });
  worker.on('error', (error) => {
    // Half a Shorthop would look healthy; a supervisor restarts a whole one.
    log.fatal({ thread: name, err: error }, 'a worker thread crashed');
    process.exit(1);
  });

  const host = connectThread<ThreadHost>(toHost.port1);
  const api = connectThread<Api>(toApi.port1);
  return {
    api,
    started: host.start(),
    metrics: () => host.metrics(),
    async stop() {
      await api.stop();
      await worker.terminate();
    },
  };
}
