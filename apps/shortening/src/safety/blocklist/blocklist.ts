import { hash } from 'node:crypto';
import { stat } from 'node:fs/promises';
import {
  log,
  reportDependencyDown,
  reportDependencyUp,
  SECOND_MS,
  UnavailableError,
} from '@shorthop/platform';
import { Gauge } from 'prom-client';
import { entriesCovering, type Entry } from './entries';
import { BUCKET_COUNT, entriesInBucket, hasEntry } from './entry-set';
import { readList, type List } from './read-list';

const entryGauge = new Gauge({
  name: 'shorthop_blocklist_entries',
  help: 'Hosts and URLs in the blocklists that this process has read.',
});

export const BLOCKLIST_POLL_MS = SECOND_MS;
const MAX_UNSETTLED_POLLS = 4;

/** All the files, as they were at one moment. */
export interface Blocklist {
  /** The entries that cover a destination; none if it is not listed. */
  matches(destination: string): Entry[];
  /** For each bucket that has entries, a hash of them. */
  digests: Map<number, string>;
  entriesIn(bucket: number): Entry[];
}

export interface BlocklistFiles {
  /** Waits for the first reading, so that nothing gets past a list that is still loading. */
  current(): Promise<Blocklist>;
  /** Reads the files that changed. One that cannot be read keeps the entries it had. */
  refresh(): Promise<void>;
}

function combine(lists: List[]): Blocklist {
  const digests = new Map<number, string>();
  for (let bucket = 0; bucket < BUCKET_COUNT; bucket++) {
    const parts = lists.flatMap(({ entries }) => entries[bucket] ?? []);
    if (parts.length > 0) digests.set(bucket, hash('sha256', Buffer.concat(parts), 'base64url').slice(0, 11));
  }
  return {
    matches: (destination) =>
      entriesCovering(destination).filter((entry) => lists.some(({ entries }) => hasEntry(entries, entry))),
    digests,
    entriesIn: (bucket) => lists.flatMap(({ entries }) => entriesInBucket(entries, bucket)),
  };
}

async function versionOf(file: string): Promise<string> {
  const { ino, size, mtimeMs, ctimeMs } = await stat(file);
  return `${ino} ${size} ${mtimeMs} ${ctimeMs}`;
}

/** Each call gives the file's list if there is a newer one to give. */
function followFile(file: string): () => Promise<List | null> {
  let read: string | undefined;
  let seen: string | undefined;
  let unsettledPolls = 0;

  return async () => {
    const version = await versionOf(file);
    const isSettled = read === undefined || version === seen;
    seen = version;
    // A file that is still being written may end in half a name, which could be another site's.
    if (version === read || (!isSettled && ++unsettledPolls <= MAX_UNSETTLED_POLLS)) return null;
    const list = await readList(file);
    [read, unsettledPolls] = [version, 0];
    log.info({ file, entries: list.count }, 'blocklist read');
    if (list.skipped.count > 0) {
      log.warn({ file, ...list.skipped }, 'blocklist lines skipped: each must hold only hosts or URLs');
    }
    return list;
  };
}

export function openBlocklistFiles(files: string[]): BlocklistFiles {
  const followed = files.map((file) => ({ next: followFile(file), list: null as List | null }));
  let blocklist = files.length === 0 ? combine([]) : null;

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
    blocklist = combine(lists);
    entryGauge.set(lists.reduce((sum, { count }) => sum + count, 0));
  }

  let reading: Promise<void> | null = null;
  const refresh = (): Promise<void> => (reading ??= readChanges().finally(() => (reading = null)));

  return {
    refresh,
    async current() {
      if (!blocklist) await refresh();
      if (!blocklist) throw new UnavailableError('the blocklist');
      return blocklist;
    },
  };
}
