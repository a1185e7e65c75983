import { OperatorError, type ClockStore } from '@shorthop/platform';

/** What the stores record about themselves: their backups, a restore under way, and the clock. No backup holds it. */
export interface MaintenanceStore extends ClockStore {
  recordBackup(location: string, name: string, finishedAt: number): Promise<void>;
  /** The name of the last backup that these stores sent there. */
  lastBackupTo(location: string): Promise<string | null>;
  /** When the last backup to any location finished, ignoring any that a wrong clock dated after `notAfter`. */
  lastBackupAt(notAfter: number): Promise<number | null>;
  /** Null records that the restore has finished. */
  recordRestoring(name: string | null): Promise<void>;
  /** The backup of a restore that has started and not ended. */
  restoring(): Promise<string | null>;
}

export async function refuseUnfinishedRestore(maintenance: MaintenanceStore): Promise<void> {
  const name = await maintenance.restoring();
  if (name === null) return;
  throw new OperatorError(
    `The restore of ${name} has not finished. If it was interrupted, run "shorthop restore" again.`,
  );
}
