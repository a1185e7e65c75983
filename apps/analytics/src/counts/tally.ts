/** `quarters` is named by quarter hours since the epoch, so that a day's tally can give any zone's series. */
export const DIMENSIONS = [
  'quarters',
  'countries',
  'referrers',
  'devices',
  'browsers',
  'systems',
  'destinations',
] as const;
export type Dimension = (typeof DIMENSIONS)[number];

/** Where a tally keeps each list. */
export const LIST = Object.fromEntries(DIMENSIONS.map((name, index) => [name, index])) as Record<
  Dimension,
  number
>;

/** Visitors choose their referrers, so a stored list stops taking new names. Every country fits. */
export const MAX_NAMES = 256;
export const OTHER = 'other';

export type Counts = Map<string, number>;

/** Clicks by people, each of them once in every list, and a bare number of bots. */
export interface Tally {
  clicks: number;
  bots: number;
  /** In the order of `DIMENSIONS`. A tally leaves off the last lists if it has no use for them. */
  lists: Counts[];
}

/** No query looks inside the lists, so both stores keep them as JSON, each one name, clicks, name, clicks. */
export interface StoredTally {
  clicks: number;
  bots: number;
  lists: string;
}

export function emptyTally(listCount: number = DIMENSIONS.length): Tally {
  const lists: Counts[] = [];
  while (lists.length < listCount) lists.push(new Map());
  return { clicks: 0, bots: 0, lists };
}

export function listOf(tally: Tally, dimension: Dimension): Counts {
  return tally.lists[LIST[dimension]] ?? new Map<string, number>();
}

export function serializeTally({ clicks, bots, lists }: Tally): StoredTally {
  const flatLists = lists.map((list) => {
    const flat: (string | number)[] = [];
    list.forEach((count, name) => flat.push(name, count));
    return flat;
  });
  return { clicks, bots, lists: JSON.stringify(flatLists) };
}

/** Adds without a cap, as for an answer. */
export function addStored(sum: Tally, { clicks, bots, lists }: StoredTally): Tally {
  sum.clicks += clicks;
  sum.bots += bots;
  (JSON.parse(lists) as (string | number)[][]).forEach((flat, index) => {
    const list = (sum.lists[index] ??= new Map());
    for (let at = 0; at < flat.length; at += 2) increase(list, flat[at] as string, flat[at + 1] as number);
  });
  return sum;
}

export function parseTally(stored: StoredTally): Tally {
  return addStored(emptyTally(0), stored);
}

export function increase(counts: Counts, name: string, clicks: number): void {
  counts.set(name, (counts.get(name) ?? 0) + clicks);
}

/** Adds to the lists that `sum` has, and gives new names past the cap to `other`. */
export function addTally(sum: Tally, added: Tally): void {
  sum.clicks += added.clicks;
  sum.bots += added.bots;
  sum.lists.forEach((list, index) => {
    added.lists[index]?.forEach((clicks, name) => {
      increase(list, list.size < MAX_NAMES || list.has(name) ? name : OTHER, clicks);
    });
  });
}

/** What was added, under the names that `sum` gave it. Roll-ups take this, so that it can be taken back. */
export function asKeptIn(sum: Tally, added: Tally): Tally {
  if (sum.lists.every((list) => list.size < MAX_NAMES)) return added;
  const lists = added.lists.map((list, index) => {
    const kept: Counts = new Map();
    for (const [name, clicks] of list) increase(kept, sum.lists[index]?.has(name) ? name : OTHER, clicks);
    return kept;
  });
  return { ...added, lists };
}

/** Takes back what was added. Clicks that are not under their own name went to `other`. */
export function subtractTally(sum: Tally, taken: Tally): void {
  sum.clicks -= taken.clicks;
  sum.bots -= taken.bots;
  sum.lists.forEach((list, index) => {
    const take = (name: string, clicks: number): number => {
      const left = (list.get(name) ?? 0) - clicks;
      if (left > 0) list.set(name, left);
      else list.delete(name);
      return Math.max(-left, 0);
    };
    for (const [name, clicks] of taken.lists[index] ?? []) take(OTHER, take(name, clicks));
  });
}

export function isEmptyTally({ clicks, bots }: Tally): boolean {
  return clicks <= 0 && bots <= 0;
}
