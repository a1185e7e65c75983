import { setTimeout as sleep } from 'node:timers/promises';
import {
  log,
  repeat,
  reportDependencyDown,
  reportDependencyUp,
  UnavailableError,
  type Stoppable,
} from '@shorthop/platform';
import type { KafkaConnection } from '@shorthop/platform/kafka';
import type { EachBatchPayload } from 'kafkajs';
import { Counter } from 'prom-client';
import type { ClickSink } from '../stream/click-sink';
import { disconnect } from './disconnect';
import { forgetLag, noteCounted, noteCounting } from './lag';
import { readBatches } from './messages';
import { METADATA_MAX_AGE_MS } from './topic';

/** How long a dead consumer keeps its partitions. Brokers accept no less than six seconds. */
const SESSION_TIMEOUT_MS = 10_000;
const HEARTBEAT_EVERY_MS = 1000;
const RETRY_AFTER_MS = 500;
/** A paused partition is looked at again this often, which keeps its lag reported after a rebalance. */
const PAUSE_MS = 30_000;
/** Above the largest message, and few enough clicks that a failed append repeats little. */
const BYTES_A_FETCH = 2 * 2 ** 20;

const consumedCounter = new Counter({
  name: 'shorthop_clicks_consumed_total',
  help: 'Clicks read from the topic and handed to the click log, resent and replayed ones included.',
});

/** Sends fetched messages to the sink, and retries until it takes them or the partition goes to another consumer. */
async function countPartition(sink: ClickSink, payload: EachBatchPayload): Promise<void> {
  const { batches, lastOffset, waiting } = readBatches(payload.batch);
  noteCounting(payload.batch);
  // Nothing else heartbeats during a handler. A failure shows again at the heartbeat that is awaited.
  const heartbeats = setInterval(() => void payload.heartbeat().catch(() => undefined), HEARTBEAT_EVERY_MS);
  try {
    while (payload.isRunning()) {
      try {
        await sink.send(batches);
      } catch (error) {
        log[error instanceof UnavailableError ? 'debug' : 'error'](
          { err: error },
          'clicks could not be counted',
        );
        await sleep(RETRY_AFTER_MS);
        await payload.heartbeat();
        continue;
      }
      if (lastOffset !== undefined) payload.resolveOffset(lastOffset);
      consumedCounter.inc(batches.reduce((sum, { columns }) => sum + columns.link.length, 0));
      if (waiting) setTimeout(payload.pause(), PAUSE_MS).unref();
      else noteCounted(payload.batch);
      return;
    }
  } finally {
    clearInterval(heartbeats);
  }
}

/** Joins the topic's consumer group in the background, and joins it afresh after any failure. */
export function consumeClicks({ kafka, topic }: KafkaConnection, sink: ClickSink): Stoppable {
  return repeat('consume clicks', RETRY_AFTER_MS, async (stopping) => {
    const consumer = kafka.consumer({
      groupId: `${topic}-analytics`,
      allowAutoTopicCreation: false,
      metadataMaxAge: METADATA_MAX_AGE_MS,
      sessionTimeout: SESSION_TIMEOUT_MS,
      rebalanceTimeout: 3 * SESSION_TIMEOUT_MS,
      heartbeatInterval: HEARTBEAT_EVERY_MS,
      maxWaitTimeInMs: HEARTBEAT_EVERY_MS / 2,
      maxBytesPerPartition: BYTES_A_FETCH,
      retry: { restartOnFailure: async () => false },
    });
    consumer.on(consumer.events.GROUP_JOIN, () => {
      forgetLag();
      reportDependencyUp('kafka');
    });

    async function join(): Promise<void> {
      await consumer.connect();
      await consumer.subscribe({ topic, fromBeginning: true });
      stopping.throwIfAborted();
      await consumer.run({
        eachBatchAutoResolve: false,
        eachBatch: (payload) => countPartition(sink, payload),
      });
      stopping.throwIfAborted();
    }

    const ended = new AbortController();
    const failure = await new Promise<unknown>((resolve) => {
      stopping.addEventListener('abort', resolve, { signal: ended.signal });
      consumer.on(consumer.events.CRASH, ({ payload }) => resolve(payload.error));
      // A stop may overtake the joining, which would then leave the consumer running.
      join().catch((error: unknown) => {
        resolve(error);
        void disconnect(consumer);
      });
    });
    ended.abort();
    if (!stopping.aborted) reportDependencyDown('kafka', failure);
    await disconnect(consumer);
  });
}
