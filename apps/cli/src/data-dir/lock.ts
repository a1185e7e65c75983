import { join } from 'node:path';
import { OperatorError } from '@shorthop/platform';
import { tryLockFile } from '@shorthop/platform/sqlite';
import { makeDataDir, unwritable } from './files';

export const LOCK_FILE = 'server.lock';

/** A server keeps part of the click counts in memory, so a second writer would lose or repeat clicks. */
export function lockDataDir(dataDir: string): { release(): void } {
  makeDataDir(dataDir);
  let lock: ReturnType<typeof tryLockFile>;
  try {
    lock = tryLockFile(join(dataDir, LOCK_FILE));
  } catch (error) {
    throw unwritable(dataDir, error);
  }
  if (lock) return lock;
  throw new OperatorError(
    `The data folder ${dataDir} is in use by another Shorthop server or by a restore. Stop that, or set another SHORTHOP_DATA_DIR.`,
  );
}
