import { createHash } from 'node:crypto';
import type { Entry } from './entries';
import { BUCKET_COUNT, entriesInBucket } from './entry-set';
import { forwardedAddresses, type Forwarding } from './forwarding';
import type { List } from './read-list';
import type { Effect } from './rule';
import { entriesCovering, type RuleSet } from './rule-set';
import { targetOf } from './target';

/** All the files, as they were at one moment. */
export interface Blocklist {
  /** The entries that block a destination; none if it is not listed, or an exception allows it. */
  matches(destination: string): Entry[];
  /** The entries that block an address which visitors can make of a forwarding link's destination. One may come more than once. */
  matchesForwarded(destination: string, forwarding: Forwarding): Iterable<Entry>;
  /** For each bucket that has blocking entries, a hash that changes whenever they may cover more. */
  digests: Map<number, string>;
  entriesIn(bucket: number): Entry[];
}

function digestOf(parts: (Buffer | string)[]): string {
  return parts
    .reduce((hash, part) => hash.update(part), createHash('sha256'))
    .digest('base64url')
    .slice(0, 11);
}

function digestsOf(blocking: RuleSet[], exceptions: RuleSet[]): Map<number, string> {
  // Removing an exception can widen an entry in any bucket, so the exceptions are part of every digest.
  const exceptionBuckets = exceptions.flatMap(({ entries }) =>
    entries.filter((bucket) => bucket !== undefined),
  );
  const salt = exceptions.length === 0 ? '' : digestOf(exceptionBuckets);
  const digests = new Map<number, string>();
  for (let bucket = 0; bucket < BUCKET_COUNT; bucket++) {
    const parts = blocking.flatMap(({ entries }) => entries[bucket] ?? []);
    if (parts.length > 0) digests.set(bucket, digestOf([...parts, salt]));
  }
  return digests;
}

/** As in an ad blocker, an exception in one list holds for them all. */
export function combineLists(lists: List[]): Blocklist {
  const setsOf = (effect: Effect): RuleSet[] => lists.flatMap(({ rules }) => rules.get(effect) ?? []);
  const [block, important] = [setsOf('block'), setsOf('important')];
  const [allow, disable] = [setsOf('allow'), setsOf('disable')];
  const blocking = [...block, ...important];

  function matches(destination: string): Entry[] {
    const target = blocking.length === 0 ? null : targetOf(destination);
    if (!target) return [];
    const covering = (sets: RuleSet[]): Entry[] => sets.flatMap((set) => entriesCovering(set, target));
    const entries = covering(covering(allow).length > 0 ? important : blocking);
    const disabled = covering(disable);
    return [...new Set(entries)].filter((entry) => !disabled.includes(entry));
  }

  return {
    matches,
    *matchesForwarded(destination, forwarding) {
      for (const address of forwardedAddresses(blocking, destination, forwarding)) yield* matches(address);
    },
    digests: digestsOf(blocking, [...allow, ...disable]),
    entriesIn: (bucket) => blocking.flatMap(({ entries }) => entriesInBucket(entries, bucket)),
  };
}
