import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { messageOf, OperatorError } from '@shorthop/platform';
import { lowerPriority } from '../priority';
import { readSettings, type Settings } from '../settings/settings';
import { settingError } from '../settings/values';
import { openAllStorage } from '../storage';
import { backUp } from './back-up';
import type { Job } from './job';
import { openSqliteLedger } from './ledger/sqlite-ledger';
import { openFolder } from './places/folder';
import type { Place } from './places/place';
import { countOf } from './progress';
import { restore } from './restore';

/** SQLite pays for each commit, while MongoDB must take a page within one call's deadline. */
const PAGE_SIZE = { embedded: 20_000, cluster: 1000 };

async function openPlace(address: string, settings: Settings): Promise<Place> {
  if (address.startsWith('s3://')) return (await import('./places/bucket')).openBucket(address, settings);
  if (address !== '' && !/^\w+:\/\//.test(address)) return openFolder(address);
  throw new OperatorError(`"${address}" is neither a folder nor s3://bucket/prefix`);
}

function reasonOf(error: unknown): string {
  const { cause, code } = error as NodeJS.ErrnoException;
  return (messageOf(error) || String(code)) + (cause === undefined ? '' : `: ${reasonOf(cause)}`);
}

async function runJob(
  what: string,
  address: string,
  settings: Settings,
  work: (job: Job) => Promise<void>,
): Promise<void> {
  const place = await openPlace(address, settings);
  const storage = await openAllStorage(settings);
  const ledger: Job['ledger'] & { close(): Promise<void> | void } = settings.isCluster
    ? (await import('./cluster-parts')).openClusterLedger(settings)
    : openSqliteLedger(settings.DATA_DIR);
  try {
    await work({ datasets: storage.datasets, ledger, place, clock: Date.now, say: console.error });
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(
      `The ${what} ${place.name} failed (${reasonOf(error)}). Mend that and run it again.`,
    );
  } finally {
    await ledger.close();
    await storage.close();
  }
}

export async function runBackup(dest: string, incremental: boolean): Promise<void> {
  const settings = readSettings(process.env);
  if (!settings.isCluster && !existsSync(join(settings.DATA_DIR, 'links.db'))) {
    throw settingError('DATA_DIR', `is ${settings.DATA_DIR}, which holds nothing to back up`);
  }
  lowerPriority('all threads');
  const retention = { daily: settings.BACKUP_KEEP_DAILY, weekly: settings.BACKUP_KEEP_WEEKLY };
  await runJob('backup to', dest, settings, async (job) => {
    const { name, files } = await backUp(job, { incremental, retention });
    const records = files.reduce((sum, file) => sum + file.records, 0);
    console.log(`Backed up ${countOf(records)} records to ${job.place.name}/${name}`);
  });
}

export async function runRestore(source: string, name: string | undefined): Promise<void> {
  const settings = readSettings(process.env);
  const pageSize = settings.isCluster ? PAGE_SIZE.cluster : PAGE_SIZE.embedded;
  async function forgetCachedLinks(): Promise<void> {
    if (settings.isCluster) await (await import('./cluster-parts')).forgetCachedLinks(settings);
  }
  await runJob('restore from', source, settings, async (job) => {
    const restored = await restore(job, { name, pageSize, forgetCachedLinks });
    console.log(`Restored ${job.place.name}/${restored.name}`);
  });
}
