import Sqlite, { type Database } from 'better-sqlite3';
import { messageOf, OperatorError, UnavailableError } from '../errors';

export type { Database };

/** Every commit is synced before it returns. */
export function openDatabase(file: string): Database {
  try {
    const database = new Sqlite(file, { timeout: 5000 });
    database.pragma('journal_mode = WAL');
    database.pragma('synchronous = FULL');
    database.pragma('journal_size_limit = 67108864');
    return database;
  } catch (error) {
    throw new OperatorError(`Cannot open ${file}: ${messageOf(error)}`, { cause: error });
  }
}

const OUTAGE_CODES = /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/;

function asOutage(error: unknown): unknown {
  const isOutage = error instanceof Sqlite.SqliteError && OUTAGE_CODES.test(error.code);
  return isOutage ? new UnavailableError('the disk', { cause: error }) : error;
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
