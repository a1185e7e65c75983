import { setImmediate as nextTurn } from 'node:timers/promises';
import type { Database } from '@shorthop/platform/sqlite';

export type Commit = <Result>(write: () => Result) => Promise<Result>;

/** Writes that arrive in one turn of the event loop share a transaction, and so one sync of the disk. */
export function createSharedCommit(database: Database): Commit {
  const runAll = database.transaction((writes: (() => unknown)[]) => writes.map((write) => write()));
  let waiting: { writes: (() => unknown)[]; results: Promise<unknown[]> } | null = null;

  async function commitSoon(writes: (() => unknown)[]): Promise<unknown[]> {
    await nextTurn();
    waiting = null;
    return runAll.immediate(writes);
  }

  return async <Result>(write: () => Result) => {
    if (waiting === null) {
      const writes: (() => unknown)[] = [];
      waiting = { writes, results: commitSoon(writes) };
    }
    const index = waiting.writes.push(write) - 1;
    return (await waiting.results)[index] as Result;
  };
}
