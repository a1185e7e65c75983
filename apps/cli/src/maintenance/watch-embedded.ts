import { guardClock, type Stoppable } from '@shorthop/platform';
import { watchLastBackup } from './last-backup-metric';
import { refuseUnfinishedRestore } from './maintenance-store';
import { openSqliteMaintenanceStore } from './sqlite-maintenance-store';

function closingAfter(watch: Stoppable, maintenance: { close(): void }): Stoppable {
  return { stop: () => watch.stop().then(() => maintenance.close()) };
}

/** For the thread whose jobs erase expired data. */
export function guardEmbeddedClock(dataDir: string): Stoppable {
  const maintenance = openSqliteMaintenanceStore(dataDir);
  return closingAfter(guardClock(maintenance), maintenance);
}

export async function watchEmbeddedBackups(dataDir: string): Promise<Stoppable> {
  const maintenance = openSqliteMaintenanceStore(dataDir);
  await refuseUnfinishedRestore(maintenance);
  return closingAfter(watchLastBackup(maintenance), maintenance);
}
