import { rm } from 'node:fs/promises';
import { messageOf, OperatorError, UnavailableError, type Dataset } from '@shorthop/platform';
import { copyStores } from '../data-dir/copy';
import { lockDataDir } from '../data-dir/lock';
import {
  CLICK_LOG,
  createStores,
  holdsStores,
  listClickLog,
  prepareStores,
  refuseLostStores,
  STORES,
} from '../data-dir/store-list';
import type { Settings } from '../settings/settings';
import { settingError } from '../settings/values';
import { openAllStorage, openEmbeddedStorage, type AllStorage } from '../storage';
import { connectClickLog } from './click-endpoint';
import type { Print } from './progress';

const CLICK_STORES = ['clicks.db', CLICK_LOG];

interface Opened {
  datasets: Dataset[];
  close(): Promise<void>;
}

function afterClosing<Storage extends Opened>(
  storage: Storage,
  cleanUp: () => Promise<void> | void,
): Storage {
  return { ...storage, close: () => storage.close().then(cleanUp) };
}

async function openClickLog(dataDir: string): Promise<Opened> {
  const storage = (await import('@shorthop/analytics/duckdb')).openDuckDbStorage(dataDir);
  await storage.connect().catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  return storage;
}

async function withClickLog(storage: AllStorage, opening: Promise<Opened>): Promise<AllStorage> {
  const clicks = await opening.catch(async (error: unknown) => {
    await storage.close();
    throw error;
  });
  return afterClosing({ ...storage, datasets: [...storage.datasets, ...clicks.datasets] }, () =>
    clicks.close(),
  );
}

/** A store cannot be opened without writing beside it, and DuckDB's not while another process has it. */
function needsCopy(error: unknown): boolean {
  const { code, cause } = error as NodeJS.ErrnoException;
  return (
    error instanceof UnavailableError ||
    /^SQLITE_(READONLY|CANTOPEN|FULL|IOERR|BUSY)/.test(String(code)) ||
    (!!cause && needsCopy(cause))
  );
}

async function openInPlaceOrCopy<Storage extends Opened>(
  dataDir: string,
  stores: string[],
  open: (folder: string) => Promise<Storage>,
  print: Print,
): Promise<Storage> {
  try {
    return await open(dataDir);
  } catch (error) {
    if (!needsCopy(error)) throw error;
    print(`Reading a temporary copy of what cannot be opened in ${dataDir} (${messageOf(error)}).`);
  }
  const copy = await copyStores(dataDir, stores).catch((error: unknown) => {
    throw new OperatorError(`Cannot copy the stores in ${dataDir}: ${messageOf(error)}`);
  });
  const removeCopy = (): Promise<void> => rm(copy, { recursive: true });
  try {
    return afterClosing(await open(copy), removeCopy);
  } catch (error) {
    await removeCopy();
    throw error;
  }
}

async function reachClickLog(dataDir: string, print: Print): Promise<Opened> {
  const served = await connectClickLog(dataDir);
  if (served) return { datasets: [served], close: async () => undefined };
  return openInPlaceOrCopy(dataDir, CLICK_STORES, openClickLog, print);
}

export async function openForBackup(settings: Settings, print: Print): Promise<AllStorage> {
  if (settings.isCluster) return openAllStorage(settings);
  const dataDir = settings.DATA_DIR;
  if (refuseLostStores(dataDir).length === 0)
    throw settingError('DATA_DIR', `is ${dataDir}, which holds nothing to back up`);
  process.umask(0o077);
  const others = STORES.filter((store) => !CLICK_STORES.includes(store));
  const storage = await openInPlaceOrCopy(dataDir, others, openEmbeddedStorage, print);
  return withClickLog(storage, reachClickLog(dataDir, print));
}

export async function openForRestore(settings: Settings): Promise<AllStorage> {
  if (settings.isCluster) return openAllStorage(settings);
  const dataDir = settings.DATA_DIR;
  const lock = lockDataDir(dataDir);
  // A folder that was cleared to be restored into has lost nothing.
  if (holdsStores(dataDir)) prepareStores(dataDir);
  else createStores(dataDir);
  const storage = await withClickLog(await openEmbeddedStorage(dataDir), openClickLog(dataDir));
  listClickLog(dataDir);
  return afterClosing(storage, () => lock.release());
}
