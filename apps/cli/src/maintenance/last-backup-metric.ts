import { MAX_CLOCK_SKEW_MS, repeat, SECOND_MS, type Stoppable } from '@shorthop/platform';
import { Gauge } from 'prom-client';
import type { MaintenanceStore } from './maintenance-store';

const EVERY_MS = 5 * SECOND_MS;

const lastBackup = new Gauge({
  name: 'shorthop_last_backup_timestamp_seconds',
  help: 'When the last backup finished; 0 if there has been none.',
  aggregator: 'max',
});

/** Backups are made by another process, so this one polls the store. A scrape must never wait for a store. */
export function watchLastBackup(maintenance: MaintenanceStore): Stoppable {
  return repeat('read the time of the last backup', EVERY_MS, async () => {
    lastBackup.set(((await maintenance.lastBackupAt(Date.now() + MAX_CLOCK_SKEW_MS)) ?? 0) / SECOND_MS);
  });
}
