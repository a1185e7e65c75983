import { repeat, SECOND_MS, type Stoppable } from '@shorthop/platform';
import { Gauge } from 'prom-client';
import type { BackupLedger } from './ledger';

const EVERY_MS = 5 * SECOND_MS;

const lastBackup = new Gauge({
  name: 'shorthop_last_backup_timestamp_seconds',
  help: 'When the last backup finished; 0 if there has been none.',
  aggregator: 'max',
});

/** Backups are made by another process, so this one reads the ledger; not during a scrape, which must never wait. */
export function watchLastBackup(ledger: BackupLedger): Stoppable {
  return repeat('read the time of the last backup', EVERY_MS, async () => {
    lastBackup.set(((await ledger.lastBackupAt()) ?? 0) / SECOND_MS);
  });
}
