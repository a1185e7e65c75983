import { existsSync } from 'node:fs';
import { dirname, join } from 'node:path';

function findRoot(folder: string): string {
  if (existsSync(join(folder, 'nx.json'))) return folder;
  if (dirname(folder) === folder) throw new Error('Run this from inside the Shorthop checkout.');
  return findRoot(dirname(folder));
}

export const ROOT = findRoot(process.cwd());
export const TOOLS_DIR = join(ROOT, '.tools');
export const CLUSTER_DIR = join(ROOT, '.cluster');
export const ENV_FILE = join(CLUSTER_DIR, 'env');
