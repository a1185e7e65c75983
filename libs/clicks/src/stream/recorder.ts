import { randomUUID } from 'node:crypto';
import { COMPARE_USER_AGENT, type Click } from '@shorthop/contracts';
import { createBatchBuffer, type BatchBuffer } from './batch-buffer';
import { startBatch, type BatchBuilder } from './batch-builder';
import type { ClickSink } from './click-sink';

/** A killed process may lose half a second of clicks: this long to gather a batch, and the rest to send it. */
const BATCH_EVERY_MS = 200;
const FIVE_MINUTES_OF_CLICKS = 5 * 60 * 10_000;

export type ClickRecorder = ReturnType<typeof createClickRecorder>;

interface RecorderOptions {
  sink: ClickSink;
  /** Analytics itself, for when the sink is a stream that can be away. */
  fallback?: ClickSink;
  maxBufferedClicks?: number;
  stopDeadlineMs?: number;
}

export function createClickRecorder(options: RecorderOptions) {
  const { sink, fallback, maxBufferedClicks = FIVE_MINUTES_OF_CLICKS, stopDeadlineMs = 8000 } = options;
  const buffer: BatchBuffer = createBatchBuffer({ sink, fallback, maxClicks: maxBufferedClicks });
  const producer = randomUUID();
  const undecided = new Set<Promise<void>>();
  let sequence = 0;
  let builder: BatchBuilder | null = null;
  let timer: NodeJS.Timeout | undefined;

  function flush(): void {
    clearTimeout(timer);
    if (builder) buffer.push(builder.batch);
    builder = null;
  }

  /** Never waits and never fails. */
  function record(click: Click): void {
    if (click.automatic && click.userAgent === COMPARE_USER_AGENT) return;
    if (!builder?.hasRoomFor(click)) {
      flush();
      builder = startBatch(producer, ++sequence, Math.floor(click.at));
      timer = setTimeout(flush, BATCH_EVERY_MS);
    }
    builder.add(click);
  }

  return {
    record,
    /** Records the clicks once it is known that they count. `stop` waits for that. */
    recordIf(counts: Promise<boolean>, clicks: Click[]): void {
      const decided = counts.then((isCounted) => {
        undecided.delete(decided);
        if (isCounted) for (const click of clicks) record(click);
      });
      undecided.add(decided);
    },
    async stop(): Promise<void> {
      await Promise.all(undecided);
      flush();
      await buffer.drain(stopDeadlineMs);
    },
  };
}
