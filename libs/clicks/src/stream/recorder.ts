import { randomUUID } from 'node:crypto';
import type { Click } from '@shorthop/contracts';
import type { Stoppable } from '@shorthop/platform';
import { createBatchBuffer } from './batch-buffer';
import { startBatch, type BatchBuilder } from './batch-builder';
import type { ClickSink } from './click-sink';

/** Leaves the sink the rest of the half second that a killed process may lose. */
const BATCH_EVERY_MS = 200;
const FIVE_MINUTES_OF_CLICKS = 5 * 60 * 10_000;

export interface ClickRecorder extends Stoppable {
  /** Never waits and never fails. */
  record(click: Click): void;
}

export interface RecorderOptions {
  sink: ClickSink;
  maxBufferedClicks?: number;
  stopDeadlineMs?: number;
}

export function createClickRecorder(options: RecorderOptions): ClickRecorder {
  const { sink, maxBufferedClicks = FIVE_MINUTES_OF_CLICKS, stopDeadlineMs = 8000 } = options;
  const buffer = createBatchBuffer(sink, maxBufferedClicks);
  const producer = randomUUID();
  let sequence = 0;
  let builder: BatchBuilder | null = null;
  let timer: NodeJS.Timeout | undefined;

  function seal(): void {
    clearTimeout(timer);
    if (builder) buffer.push(builder.batch);
    builder = null;
  }

  return {
    record(click) {
      if (!builder?.hasRoomFor(click)) {
        seal();
        builder = startBatch(producer, ++sequence, Math.floor(click.at));
        timer = setTimeout(seal, BATCH_EVERY_MS);
      }
      builder.add(click);
    },
    async stop() {
      seal();
      await buffer.drain(stopDeadlineMs);
    },
  };
}
