import { stat } from 'node:fs/promises';
import {
  log,
  reportDependencyDown,
  reportDependencyUp,
  SECOND_MS,
  UnavailableError,
} from '@shorthop/platform';
import { Gauge } from 'prom-client';
import { combineLists, type Blocklist } from './combine';
import { NotAListError, readList, type List } from './read-list';

const entryGauge = new Gauge({
  name: 'shorthop_blocklist_entries',
  help: 'Entries, exceptions included, in the blocklists that this process has read.',
});

export const BLOCKLIST_POLL_MS = SECOND_MS;
const MAX_UNSETTLED_POLLS = 4;

async function versionOf(file: string): Promise<string> {
  const { ino, size, mtimeMs, ctimeMs } = await stat(file);
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Each call gives the file's list if the file has changed, and otherwise null. */
function followFile(file: string): () => Promise<List | null> {
  let read: string | undefined;
  let seen: string | undefined;
  let unsettledPolls = 0;
  let refused: { version: string; error: NotAListError } | undefined;

  return async () => {
    const version = await versionOf(file);
    if (version === refused?.version) throw refused.error;
    const isSettled = read === undefined || version === seen;
    seen = version;
    // A file that is still being written may end in half a name, which could be another site's.
    if (version === read || (!isSettled && ++unsettledPolls <= MAX_UNSETTLED_POLLS)) return null;
    const list = await readList(file).catch((error: unknown) => {
      if (error instanceof NotAListError) refused = { version, error };
      throw error;
    });
    [read, unsettledPolls] = [version, 0];
    log.info({ file, entries: list.count }, 'blocklist read');
    if (list.skipped.count > 0) {
      log.warn({ file, ...list.skipped }, 'blocklist lines skipped: they name no host or page to block');
    }
    return list;
  };
}

export type BlocklistFiles = ReturnType<typeof openBlocklistFiles>;

export function openBlocklistFiles(files: string[]) {
  const followed = files.map((file) => ({ next: followFile(file), list: null as List | null }));
  let blocklist = files.length === 0 ? combineLists([]) : null;

  async function readChanges(): Promise<void> {
    let hasChanged = false;
    for (const [index, each] of followed.entries()) {
      const dependency = `blocklist ${index + 1}`;
      try {
        const list = await each.next();
        reportDependencyUp(dependency);
        if (list) [each.list, hasChanged] = [list, true];
      } catch (error) {
        reportDependencyDown(dependency, error);
      }
    }
    const lists = followed.flatMap(({ list }) => list ?? []);
    if (!hasChanged || lists.length < files.length) return;
    blocklist = combineLists(lists);
    entryGauge.set(lists.reduce((sum, { count }) => sum + count, 0));
  }

  let reading: Promise<void> | null = null;
  const refresh = (): Promise<void> => (reading ??= readChanges().finally(() => (reading = null)));

  return {
    /** Reads the files that changed. One that cannot be read, or is no list, keeps the entries it had. */
    refresh,
    /** Waits for the first reading, so that nothing gets past a list that is still loading. */
    async current(): Promise<Blocklist> {
      if (!blocklist) await refresh();
      if (!blocklist) throw new UnavailableError('the blocklist');
      return blocklist;
    },
  };
}
