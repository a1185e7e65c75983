import { crc32 } from 'node:zlib';
import type { Entry } from './entries';

export const BUCKET_COUNT = 4096;
const JOIN_EVERY = 16;

/**
 * Entries spread over buckets by hash, each bucket one string of entries between line breaks. That takes no more
 * memory than the text itself, a fraction of what a `Set` would, and a small change to a list changes few buckets.
 */
export type EntrySet = readonly string[];

function bucketOf(entry: Entry): number {
  return crc32(entry) % BUCKET_COUNT;
}

export function hasEntry(set: EntrySet, entry: Entry): boolean {
  return set[bucketOf(entry)]?.includes(`\n${entry}\n`) ?? false;
}

export function entriesInBucket(set: EntrySet, bucket: number): Entry[] {
  return set[bucket]?.split('\n').filter(Boolean) ?? [];
}

export function createEntrySetBuilder(): { add(entry: Entry): void; build(): EntrySet } {
  const buckets = Array.from({ length: BUCKET_COUNT }, () => ({
    joined: [] as string[],
    loose: [] as Entry[],
  }));
  return {
    add(entry) {
      const bucket = buckets[bucketOf(entry)];
      // Joined as they come, because a million separate strings weigh several times their text.
      if (bucket?.loose.push(entry) === JOIN_EVERY) bucket.joined.push(bucket.loose.splice(0).join('\n'));
    },
    build: () => buckets.map(({ joined, loose }) => ['', ...joined, ...loose, ''].join('\n')),
  };
}
