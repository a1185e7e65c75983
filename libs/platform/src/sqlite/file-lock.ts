import Sqlite from 'better-sqlite3';
import { sqliteCodeOf } from './outages';

/** Long enough for a process that was just killed to be gone. */
const WAIT_MS = 1000;

/**
 * Locks a file against other processes, or returns null if one of them holds it. The lock is the operating system's,
 * so it ends with the process however that dies. The file stays empty, so a full disk does not matter.
 */
export function tryLockFile(file: string): { release(): void } | null {
  const database = new Sqlite(file, { timeout: WAIT_MS });
  try {
    database.pragma('journal_mode = MEMORY');
    database.exec('BEGIN EXCLUSIVE');
    return { release: () => void database.close() };
  } catch (error) {
    database.close();
    if (sqliteCodeOf(error) === 'SQLITE_BUSY') return null;
    throw error;
  }
}
