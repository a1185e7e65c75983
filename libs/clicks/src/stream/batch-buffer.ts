import { setTimeout as sleep } from 'node:timers/promises';
import type { ClickBatch } from '@shorthop/contracts';
import { log } from '@shorthop/platform';
import { Counter, Gauge } from 'prom-client';
import type { ClickSink } from './click-sink';

const FIRST_RETRY_MS = 50;
const LONGEST_RETRY_MS = 1000;
const MAX_BUFFERED_TEXT_LENGTH = 192 * 2 ** 20;

const bufferedGauge = new Gauge({
  name: 'shorthop_clicks_buffered',
  help: 'Clicks that wait in memory for the click stream.',
});
const droppedCounter = new Counter({
  name: 'shorthop_clicks_dropped_total',
  help: 'Clicks lost because the buffer was full, or the process had to stop.',
});
const publishedCounter = new Counter({
  name: 'shorthop_clicks_published_total',
  help: 'Clicks that the click stream has accepted.',
});

export type BatchBuffer = ReturnType<typeof createBatchBuffer>;

/** Sends batches one at a time and in order, trying each until it is accepted. */
export function createBatchBuffer(sink: ClickSink, maxClicks: number) {
  // Batches wait as JSON, which takes a third of the memory and nothing of the garbage collector's time.
  const waiting: string[] = [];
  const givingUp = new AbortController();
  let waitingLength = 0;
  let bufferedClicks = 0;
  let unreportedDrops = 0;
  let sending: Promise<void> | null = null;

  function changeBuffered(clicks: number): void {
    bufferedClicks += clicks;
    bufferedGauge.inc(clicks);
  }

  function drop(clicks: number): void {
    unreportedDrops += clicks;
    droppedCounter.inc(clicks);
  }

  function reportDrops(): void {
    if (unreportedDrops > 0) log.error({ dropped: unreportedDrops }, 'clicks were lost');
    unreportedDrops = 0;
  }

  async function deliver(batch: ClickBatch): Promise<boolean> {
    for (let failures = 0; !givingUp.signal.aborted; failures++) {
      try {
        await sink.send([batch]);
        if (failures > 0) log.info({ buffered: bufferedClicks }, 'clicks are flowing again');
        break;
      } catch (error) {
        if (failures === 0) log.warn({ buffered: bufferedClicks, err: error }, 'clicks are being buffered');
        await sleep(Math.min(FIRST_RETRY_MS * 2 ** failures, LONGEST_RETRY_MS));
      }
    }
    return !givingUp.signal.aborted;
  }

  function takeWaiting(): ClickBatch | null {
    const text = waiting.shift();
    if (text === undefined) return null;
    waitingLength -= text.length;
    return JSON.parse(text) as ClickBatch;
  }

  async function sendFrom(first: ClickBatch): Promise<void> {
    for (let batch: ClickBatch | null = first; batch && (await deliver(batch)); batch = takeWaiting()) {
      changeBuffered(-batch.columns.link.length);
      publishedCounter.inc(batch.columns.link.length);
    }
    reportDrops();
    sending = null;
  }

  return {
    push(batch: ClickBatch): void {
      const clicks = batch.columns.link.length;
      if (bufferedClicks + clicks > maxClicks || waitingLength > MAX_BUFFERED_TEXT_LENGTH) {
        if (unreportedDrops === 0) log.error({ buffered: bufferedClicks }, 'the click buffer is full');
        drop(clicks);
        return;
      }
      changeBuffered(clicks);
      if (sending) {
        const text = JSON.stringify(batch);
        waiting.push(text);
        waitingLength += text.length;
      } else {
        sending = sendFrom(batch);
      }
    },
    /** Waits for what is buffered to be sent, and gives up what is left at the deadline. */
    async drain(deadlineMs: number): Promise<void> {
      await Promise.race([sending, sleep(deadlineMs, undefined, { signal: givingUp.signal })]);
      givingUp.abort();
      drop(bufferedClicks);
      changeBuffered(-bufferedClicks);
      reportDrops();
    },
  };
}
