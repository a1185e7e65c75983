import { cpSync, existsSync } from 'node:fs';
import { join } from 'node:path';
import { run } from './programs';

/** Copies the work tree as it stands, committed or not, without what git ignores. */
export async function copySource(
  folder: string,
  isWanted: (file: string) => boolean = () => true,
): Promise<void> {
  const listed = await run(['git', 'ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0')) {
    if (existsSync(file) && isWanted(file)) cpSync(file, join(folder, file));
  }
}
