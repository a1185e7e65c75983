import { SECOND_MS } from '@shorthop/platform';
import type { Batch } from 'kafkajs';
import { Gauge } from 'prom-client';

/** For each partition that is behind, when its oldest uncounted message was sent. */
const behindSince = new Map<number, number>();

new Gauge({
  name: 'shorthop_click_consumer_lag_seconds',
  help: 'Age of the oldest batch that this consumer has been given and has not caught up with.',
  aggregator: 'max',
  collect() {
    const now = Date.now();
    this.set((now - Math.min(now, ...behindSince.values())) / SECOND_MS);
  },
});

export function noteCounting({ partition, messages }: Batch): void {
  behindSince.set(partition, Number(messages[0]?.timestamp ?? Date.now()));
}

export function noteCounted(fetched: Batch): void {
  if (fetched.offsetLag() === '0') behindSince.delete(fetched.partition);
}

export function forgetLag(): void {
  behindSince.clear();
}
