import { statSync } from 'node:fs';
import { chmod, copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { STORES } from './store-list';

const FILES = STORES.flatMap((store) => [store, `${store}-wal`]);

/** For each file, a text that changes when it is written; undefined where there is none. */
function versionsOf(dataDir: string): (string | undefined)[] {
  return FILES.map((name) => {
    const stats = statSync(join(dataDir, name), { bigint: true, throwIfNoEntry: false });
    return stats && `${stats.size} ${stats.mtimeNs}`;
  });
}

/** Copies the stores to a new temporary folder, which the caller removes. Fails if they change meanwhile. */
export async function copyStores(dataDir: string): Promise<string> {
  const copy = await mkdtemp(join(tmpdir(), 'shorthop-copy-'));
  try {
    const before = versionsOf(dataDir);
    for (const name of FILES.filter((_, index) => before[index] !== undefined)) {
      await copyFile(join(dataDir, name), join(copy, name));
      await chmod(join(copy, name), 0o600);
    }
    if (versionsOf(dataDir).join() !== before.join()) throw new Error('a server wrote to them meanwhile');
    return copy;
  } catch (error) {
    await rm(copy, { recursive: true });
    throw error;
  }
}
