import { existsSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const FILE = 'reserved-space';
/** Twice what it takes to open every database in a data folder. */
const BYTES = 512 * 1024;

/** Sets aside the room that opening the folder's databases takes, for a start on a full disk. */
export function reserveSpace(folder: string): void {
  const file = join(folder, FILE);
  try {
    if (!existsSync(file)) writeFileSync(file, Buffer.alloc(BYTES, 'reserved '));
  } catch {
    // There is no room now. The next start tries again.
    rmSync(file, { force: true });
  }
}

/** False if nothing was set aside beside this database. */
export function releaseReservedSpace(databaseFile: string): boolean {
  const file = join(dirname(databaseFile), FILE);
  if (!existsSync(file)) return false;
  rmSync(file, { force: true });
  return true;
}
