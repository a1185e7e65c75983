import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, OperatorError, UnavailableError } from '../errors';

export type { Database };

const LOCK_WAIT_MS = 5000;

const codeOf = (error: unknown): string => String((error as { code?: unknown } | null)?.code);

/** When two threads open a new file together, SQLite fails one of them at once instead of letting it wait. */
function switchToWal(database: Database): void {
  const giveUpAt = performance.now() + LOCK_WAIT_MS;
  for (;;) {
    try {
      database.pragma('journal_mode = WAL');
      return;
    } catch (error) {
      if (codeOf(error) !== 'SQLITE_BUSY' || performance.now() > giveUpAt) throw error;
    }
  }
}

/** Every commit is synced before it returns. */
export function openDatabase(file: string): Database {
  try {
    const database = new Sqlite(file, { timeout: LOCK_WAIT_MS });
    switchToWal(database);
    database.pragma('synchronous = FULL');
    database.pragma('journal_size_limit = 67108864');
    return database;
  } catch (error) {
    throw new OperatorError(`Cannot open ${file}: ${messageOf(error)}`, { cause: error });
  }
}

const OUTAGE_CODES = /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/;

function asOutage(error: unknown): unknown {
  return OUTAGE_CODES.test(codeOf(error)) ? new UnavailableError('the disk', { cause: error }) : error;
}

/** Makes a store's asynchronous methods report a full, failing or locked disk as an `UnavailableError`. */
export function reportingOutages<Store extends object>(store: Store): Store {
  const methods = Object.entries(store as Record<string, (...args: unknown[]) => Promise<unknown>>);
  return Object.fromEntries(
    methods.map(([name, method]) => [
      name,
      (...args: unknown[]) =>
        method(...args).catch((error: unknown) => {
          throw asOutage(error);
        }),
    ]),
  ) as Store;
}
