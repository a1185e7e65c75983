import { SECOND_MS, UnavailableError, withDeadline, type Stoppable } from '@shorthop/platform';
import type { Mongo } from '@shorthop/platform/mongo';
import { watchLastBackup } from './last-backup-metric';
import { refuseUnfinishedRestore } from './ledger';
import { createMongoLedger } from './mongo-ledger';

export async function watchClusterBackups(mongo: Mongo): Promise<Stoppable> {
  const ledger = createMongoLedger(mongo);
  // A service must be able to start while MongoDB is away.
  const checked = refuseUnfinishedRestore(ledger).catch((error: unknown) => {
    if (!(error instanceof UnavailableError)) throw error;
  });
  await withDeadline(checked, SECOND_MS);
  return watchLastBackup(ledger);
}
