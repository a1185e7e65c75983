import { existsSync, statSync } from 'node:fs';
import { chmod, copyFile, mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { CLICK_LOG } from './store-list';

/** For each file, a text that changes when it is written. */
function versionsOf(dataDir: string, names: string[]): string {
  const stats = names.map((name) => statSync(join(dataDir, name), { bigint: true, throwIfNoEntry: false }));
  return stats.map((one) => one && `${one.size} ${one.mtimeNs}`).join();
}

/** Copies stores to a new temporary folder, which the caller removes. Fails if they change meanwhile. */
export async function copyStores(dataDir: string, stores: string[]): Promise<string> {
  const files = stores.flatMap((store) => [store, `${store}-wal`]);
  // DuckDB only appends to its write-ahead log, and ignores an unfinished end, so that file may grow meanwhile.
  const growing = stores.includes(CLICK_LOG) ? [`${CLICK_LOG}.wal`, `${CLICK_LOG}.wal.checkpoint`] : [];
  const copy = await mkdtemp(join(tmpdir(), 'shorthop-copy-'));
  try {
    const before = versionsOf(dataDir, files);
    for (const name of [...files, ...growing].filter((one) => existsSync(join(dataDir, one)))) {
      await copyFile(join(dataDir, name), join(copy, name));
      await chmod(join(copy, name), 0o600);
    }
    if (versionsOf(dataDir, files) !== before) throw new Error('a server wrote to them meanwhile');
    return copy;
  } catch (error) {
    await rm(copy, { recursive: true });
    throw error;
  }
}
