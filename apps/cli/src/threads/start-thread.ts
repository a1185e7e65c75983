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

/** What a worker exposes. Every method of `api` must be asynchronous, since it is called by message. */
export interface ThreadHost<Api> {
  start(): Promise<void>;
  metrics(): Promise<object[]>;
  api: Api;
}

export interface Thread<Api> extends Stoppable {
  api: Api;
  metrics(): Promise<object[]>;
}

/** The other end of `port`, as if it were an object in this thread. */
// eslint-disable-next-line @typescript-eslint/no-unnecessary-type-parameters -- only the caller knows what is exposed there
export function connectThread<Api>(port: MessagePort): Api {
  return wrap(port as unknown as Endpoint) as Api;
}

export async function startThread<Api extends Stoppable>(
  name: ThreadName,
  input: ThreadInput,
): Promise<Thread<Api>> {
  keepErrorClassesAcrossThreads();
  const { port1, port2: port } = new MessageChannel();
  const worker = new Worker(new URL('thread.js', import.meta.url), {
    workerData: { name, input, port },
    resourceLimits: { maxYoungGenerationSizeMb: YOUNG_GENERATION_MB[name] },
    transferList: input.peer ? [port, input.peer] : [port],
  });
  worker.on('error', (error) => {
    // Half a Shorthop would look healthy; a supervisor restarts a whole one.
    log.fatal({ thread: name, err: error }, 'a worker thread crashed');
    process.exit(1);
  });

  const host = connectThread<ThreadHost<Api>>(port1);
  await host.start();
  return {
    api: host.api,
    metrics: () => host.metrics(),
    async stop() {
      await host.api.stop();
      await worker.terminate();
    },
  };
}
