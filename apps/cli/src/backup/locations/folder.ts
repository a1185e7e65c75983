import { mkdir, open, readdir, rename, rm, rmdir, stat, writeFile } from 'node:fs/promises';
import { dirname, join, resolve } from 'node:path';
import { ignoring } from '@shorthop/platform';
import { isBackupName } from '../names';
import type { BackupLocation } from './location';

async function syncFolder(folder: string): Promise<void> {
  // Windows cannot open a folder, and journals its entries anyway.
  if (process.platform === 'win32') return;
  const handle = await open(folder);
  await handle.sync().finally(() => handle.close());
}

export function openFolder(path: string): BackupLocation {
  const root = resolve(path);
  const namesIn = async (folder: string): Promise<string[]> =>
    (await readdir(folder).catch(ignoring('ENOENT'))) ?? [];

  return {
    name: root,
    async list() {
      const sizes = new Map<string, number>();
      // Other folders, such as lost+found, may not be ours to read.
      for (const backup of (await namesIn(root)).filter(isBackupName)) {
        for (const file of await namesIn(join(root, backup))) {
          const found = await stat(join(root, backup, file)).catch(ignoring('ENOENT'));
          if (found?.isFile()) sizes.set(`${backup}/${file}`, found.size);
        }
      }
      return sizes;
    },
    read: async (file) => (await open(join(root, file))).createReadStream(),
    async write(file, content) {
      const target = join(root, file);
      const draft = `${target}.draft`;
      await mkdir(dirname(target), { recursive: true, mode: 0o700 });
      const handle = await open(draft, 'w', 0o600);
      await writeFile(handle, content)
        .then(() => handle.sync())
        .finally(() => handle.close());
      await rename(draft, target);
      await syncFolder(dirname(target));
      await syncFolder(root);
    },
    async remove(file) {
      await rm(join(root, file), { force: true });
      await rmdir(dirname(join(root, file))).catch(ignoring('ENOTEMPTY', 'ENOENT'));
    },
  };
}
