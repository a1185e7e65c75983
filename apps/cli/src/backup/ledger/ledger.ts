import { OperatorError } from '@shorthop/platform';

/** What the stores remember of their own backups. It is in no backup itself. */
export interface BackupLedger {
  recordBackup(place: string, name: string, finishedAt: number): Promise<void>;
  /** The name of the last backup that these stores sent there. */
  lastBackupTo(place: string): Promise<string | null>;
  /** When the last backup to any place finished. */
  lastBackupAt(): Promise<number | null>;
  /** Null ends it. */
  recordRestoring(name: string | null): Promise<void>;
  /** The backup of a restore that has started and not ended. */
  restoring(): Promise<string | null>;
}

export async function refuseUnfinishedRestore(ledger: BackupLedger): Promise<void> {
  const name = await ledger.restoring();
  if (name === null) return;
  throw new OperatorError(
    `The restore of ${name} has not finished. If it was interrupted, run "shorthop restore" again.`,
  );
}
