import { existsSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { repeat, SECOND_MS, type Stoppable } from '@shorthop/platform';
import { reportDiskFault, reserveSpace, tryLockFile } from '@shorthop/platform/sqlite';
import { LOCK_FILE, lockDataDir } from './lock';
import { prepareStores } from './store-list';

const CHECK_EVERY_MS = 2 * SECOND_MS;
/** About what one create writes. */
const PROBE = Buffer.alloc(64 * 1024, 'probe ');

/** Finds a full disk while no call is writing. The bytes are never synced, so they seldom reach the disk. */
async function probeDisk(dataDir: string): Promise<void> {
  const file = await open(join(dataDir, 'write-probe'), 'w');
  try {
    await file.writeFile(PROBE);
  } finally {
    await file.truncate().finally(() => file.close());
  }
}

/** Takes the data folder for this server alone, refuses one that has lost a store, and watches its disk. */
export function claimDataDir(dataDir: string): Stoppable {
  let lock = lockDataDir(dataDir);
  prepareStores(dataDir);
  reserveSpace(dataDir);

  function replaceDeletedLock(): void {
    const file = join(dataDir, LOCK_FILE);
    const replacement = existsSync(file) ? null : tryLockFile(file);
    if (!replacement) return;
    lock.release();
    lock = replacement;
  }

  const watching = repeat('check the data folder', CHECK_EVERY_MS, () =>
    probeDisk(dataDir).then(replaceDeletedLock).catch(reportDiskFault),
  );
  return {
    async stop() {
      await watching.stop();
      lock.release();
    },
  };
}
