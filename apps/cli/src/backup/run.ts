import { messageOf, OperatorError, UnavailableError } from '@shorthop/platform';
import { restoredWebhooks, resumeRestoredWebhooks } from '@shorthop/shortening/restored-webhooks';
import { formatCount } from '../format-count';
import { refuseUnfinishedRestore } from '../maintenance/maintenance-store';
import { lowerPriority } from '../priority';
import { readSettings, type Settings } from '../settings/settings';
import { openAllStorage, type AllStorage } from '../storage';
import { backUp } from './back-up';
import type { BackupContext } from './context';
import { openFolder } from './locations/folder';
import type { BackupLocation } from './locations/location';
import { openForBackup, openForRestore } from './open-storage';
import { restore } from './restore';

/** SQLite pays for each commit, while MongoDB must take a page within one call's deadline. */
const PAGE_SIZE = { embedded: 20_000, cluster: 1000 };

async function openLocation(address: string, settings: Settings): Promise<BackupLocation> {
  if (address.startsWith('s3://')) return (await import('./locations/bucket')).openBucket(address, settings);
  if (address !== '' && !/^\w+:\/\//.test(address)) return openFolder(address);
  throw new OperatorError(`"${address}" is neither a folder nor s3://bucket/prefix`);
}

function reasonOf(error: unknown): string {
  const { cause, code } = error as NodeJS.ErrnoException;
  return (messageOf(error) || String(code)) + (cause === undefined ? '' : `: ${reasonOf(cause)}`);
}

async function withContext(
  what: string,
  location: BackupLocation,
  storage: AllStorage,
  work: (context: BackupContext) => Promise<void>,
): Promise<void> {
  const {
    datasets,
    maintenance,
    shortening: { links },
  } = storage;
  try {
    await work({ datasets, links, maintenance, location, clock: Date.now, print: console.error });
  } catch (error) {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(
      `The ${what} ${location.name} failed (${reasonOf(error)}). Mend that and run it again.`,
    );
  } finally {
    await storage.close();
  }
}

export async function runBackup(dest: string, incremental: boolean): Promise<void> {
  const settings = readSettings(process.env);
  const location = await openLocation(dest, settings);
  lowerPriority('all threads');
  const retention = { daily: settings.BACKUP_KEEP_DAILY, weekly: settings.BACKUP_KEEP_WEEKLY };
  await withContext('backup to', location, await openForBackup(settings, console.error), async (context) => {
    const { name, files } = await backUp(context, { incremental, retention });
    const records = files.reduce((sum, file) => sum + file.records, 0);
    console.log(`Backed up ${formatCount(records)} records to ${location.name}/${name}`);
  });
}

export async function runRestore(source: string, name: string | undefined): Promise<void> {
  const settings = readSettings(process.env);
  const pageSize = settings.isCluster ? PAGE_SIZE.cluster : PAGE_SIZE.embedded;
  async function forgetCachedLinks(): Promise<void> {
    if (settings.isCluster) await (await import('./forget-cached-links')).forgetCachedLinks(settings);
  }
  const location = await openLocation(source, settings);
  const storage = await openForRestore(settings);
  await withContext('restore from', location, storage, async (context) => {
    const restored = await restore(context, { name, pageSize, forgetCachedLinks });
    console.log(`Restored ${location.name}/${restored.name}`);
    const paused = (await restoredWebhooks(storage.shortening.webhooks)).length;
    if (paused > 0) {
      context.print(
        `Webhooks paused: ${formatCount(paused)}. They keep their events. Unless this is a trial copy, run "shorthop resume-webhooks".`,
      );
    }
  });
}

export async function runResumeWebhooks(): Promise<void> {
  const storage = await openAllStorage(readSettings(process.env));
  try {
    await refuseUnfinishedRestore(storage.maintenance);
    console.log(
      `Webhooks resumed: ${formatCount(await resumeRestoredWebhooks(storage.shortening.webhooks))}`,
    );
  } catch (error) {
    throw error instanceof UnavailableError ? new OperatorError(error.message) : error;
  } finally {
    await storage.close();
  }
}
