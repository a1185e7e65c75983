import { reportDependencyDown, reportDependencyUp } from '../dependencies';
import { UnavailableError } from '../errors';
import { SECOND_MS } from '../time';

const PASSING_FAULT = /^SQLITE_(FULL|IOERR|BUSY|READONLY|CANTOPEN)/;
const DAMAGE = /^SQLITE_(CORRUPT|NOTADB)/;
/** Reads succeed on a full disk, so a call that works proves nothing. The disk is back when faults have stopped. */
const RECOVERED_AFTER_MS = 5 * SECOND_MS;

let recovery: NodeJS.Timeout | undefined;

export const sqliteCodeOf = (error: unknown): string => String((error as { code?: unknown } | null)?.code);

/** Shows `disk` as down in the health check and the metrics, until no fault has been reported for a few seconds. */
export function reportDiskFault(cause: unknown): void {
  reportDependencyDown('disk', cause);
  clearTimeout(recovery);
  recovery = setTimeout(() => reportDependencyUp('disk'), RECOVERED_AFTER_MS).unref();
}

function asOutage(error: unknown): unknown {
  const code = sqliteCodeOf(error);
  if (PASSING_FAULT.test(code)) reportDiskFault(error);
  // A damaged file does not heal, so this lasts until a restart.
  else if (DAMAGE.test(code)) reportDependencyDown('database file', error);
  else return error;
  return new UnavailableError('the disk', { cause: error });
}

/** Makes a store's asynchronous methods report a full, failing, locked or damaged disk as an `UnavailableError`. */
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
