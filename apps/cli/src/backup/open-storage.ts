import { rm } from 'node:fs/promises';
import { messageOf, OperatorError } from '@shorthop/platform';
import { copyStores } from '../data-dir/copy';
import { lockDataDir } from '../data-dir/lock';
import { createStores, holdsStores, prepareStores, refuseLostStores } from '../data-dir/store-list';
import type { Settings } from '../settings/settings';
import { settingError } from '../settings/values';
import { openAllStorage, openEmbeddedStorage, type AllStorage } from '../storage';
import type { Print } from './progress';

function afterClosing(storage: AllStorage, cleanUp: () => Promise<void> | void): AllStorage {
  return { ...storage, close: () => storage.close().then(cleanUp) };
}

async function openCopy(dataDir: string): Promise<AllStorage> {
  const copy = await copyStores(dataDir).catch((error: unknown) => {
    throw new OperatorError(`Cannot copy the stores in ${dataDir}: ${messageOf(error)}`);
  });
  const removeCopy = (): Promise<void> => rm(copy, { recursive: true });
  try {
    return afterClosing(await openEmbeddedStorage(copy), removeCopy);
  } catch (error) {
    await removeCopy();
    throw error;
  }
}

/** SQLite cannot open a stopped server's files without writing beside them, and an older format must be migrated. */
function needsWritableCopy(error: unknown): boolean {
  const { code, cause } = error as NodeJS.ErrnoException;
  return (
    /^SQLITE_(READONLY|CANTOPEN|FULL|IOERR|BUSY)/.test(String(code)) || (!!cause && needsWritableCopy(cause))
  );
}

export async function openForBackup(settings: Settings, print: Print): Promise<AllStorage> {
  if (settings.isCluster) return openAllStorage(settings);
  const dataDir = settings.DATA_DIR;
  if (refuseLostStores(dataDir).length === 0)
    throw settingError('DATA_DIR', `is ${dataDir}, which holds nothing to back up`);
  process.umask(0o077);
  try {
    return await openEmbeddedStorage(dataDir);
  } catch (error) {
    if (!needsWritableCopy(error)) throw error;
    print(`Reading a temporary copy of ${dataDir}, since it cannot be written (${messageOf(error)}).`);
    return openCopy(dataDir);
  }
}

export async function openForRestore(settings: Settings): Promise<AllStorage> {
  if (settings.isCluster) return openAllStorage(settings);
  const dataDir = settings.DATA_DIR;
  const lock = lockDataDir(dataDir);
  // A folder that was cleared to be restored into has lost nothing.
  if (holdsStores(dataDir)) prepareStores(dataDir);
  else createStores(dataDir);
  return afterClosing(await openEmbeddedStorage(dataDir), () => lock.release());
}
