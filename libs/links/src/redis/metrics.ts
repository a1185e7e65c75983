import { Counter, Gauge } from 'prom-client';

export const cacheReads = new Counter({
  name: 'shorthop_cache_reads_total',
  help: 'Distinct links of a batch that the cache held (hit), and links read from the store instead (miss).',
  labelNames: ['result'],
});

export const repairedEntries = new Counter({
  name: 'shorthop_cache_repaired_entries_total',
  help: 'Cache entries and fill tokens that the repair loop deleted.',
});

export const newGenerations = new Counter({
  name: 'shorthop_cache_generations_total',
  help: 'Groups of the cache that were emptied because too much had changed to check.',
});

let readLagSeconds = (): number => 0;

new Gauge({
  name: 'shorthop_cache_repair_lag_seconds',
  help: 'Time since all of the cache was last checked against the store.',
  aggregator: 'max',
  collect() {
    this.set(readLagSeconds());
  },
});

/** Read at each scrape, so that the lag keeps rising while the loop is stuck. */
export function reportRepairLag(lagSeconds: () => number): void {
  readLagSeconds = lagSeconds;
}
