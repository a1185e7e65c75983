import type { Stoppable } from '@shorthop/platform';
import { watchLastBackup } from './last-backup-metric';
import { refuseUnfinishedRestore } from './ledger';
import { openSqliteLedger } from './sqlite-ledger';

export async function watchEmbeddedBackups(dataDir: string): Promise<Stoppable> {
  const ledger = openSqliteLedger(dataDir);
  await refuseUnfinishedRestore(ledger);
  const watching = watchLastBackup(ledger);
  return {
    async stop() {
      await watching.stop();
      ledger.close();
    },
  };
}
