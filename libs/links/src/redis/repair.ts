import { SECOND_MS, type Clock } from '@shorthop/platform';
import type { Redis } from '@shorthop/platform/redis';
import type { LinkId } from '../link-id';
import type { RouteStore } from '../route';
import {
  cursorOf,
  entryKey,
  entryOf,
  generationOf,
  GROUPS,
  isCurrent,
  markerKey,
  markerOf,
  randomTag,
} from './layout';
import { newGenerations, repairedEntries } from './metrics';
import { byGroup, partOf, type Reach } from './reach';
import { REPAIR } from './scripts';

/** More than a write's deadline plus the skew between clocks: a write can land this long after its `writtenAt`. */
const OVERLAP_MS = 10 * SECOND_MS;
export const MAX_BACKLOG = 100_000;
const IDS_A_READ = 2000;

interface Group {
  group: number;
  marker: string;
}

/**
 * One round of repair: deletes the entries of recently written links, unless they still match the store, so that a
 * new link is not thrown out twenty times over. Answers whether every group was reached.
 */
export function createRepair(
  redis: Redis,
  reach: Reach,
  store: RouteStore,
  clock: Clock,
): () => Promise<boolean> {
  const { client } = redis;

  function attempt<T>(group: number, command: () => Promise<T>): Promise<T | undefined> {
    return reach.attemptRepair(partOf(redis, group), command);
  }

  async function cachedAmong({ group, marker }: Group, ids: LinkId[]): Promise<LinkId[]> {
    if (ids.length === 0) return [];
    const values = await attempt(group, () => client.mget(ids.map((id) => entryKey(id, group))));
    return ids.filter((_, index) => isCurrent(values?.[index], marker));
  }

  async function repairGroup(
    { group, marker }: Group,
    next: string,
    kept: [LinkId, string][],
  ): Promise<boolean> {
    const keys = [markerKey(group), ...kept.map(([id]) => entryKey(id, group))];
    const args = [marker, next, ...kept.map(([, value]) => value)];
    const deleted = await attempt(group, () => client.eval(REPAIR, keys.length, ...keys, ...args));
    repairedEntries.inc(Number(deleted ?? 0));
    return deleted !== undefined;
  }

  async function repairChanges(groups: Group[], changed: LinkId[], now: number): Promise<boolean[]> {
    const changedIn = byGroup(changed);
    const cachedIds = await Promise.all(
      groups.map((one) => cachedAmong(one, changedIn.get(one.group) ?? [])),
    );
    const compared = cachedIds.flat().slice(0, IDS_A_READ);
    const routes = compared.length > 0 ? await store.routes(compared) : [];
    const stored = new Map(compared.map((id, index) => [id, routes[index]]));

    return Promise.all(
      groups.map((one) => {
        const generation = generationOf(one.marker);
        const kept = (changedIn.get(one.group) ?? []).map((id): [LinkId, string] => {
          const route = stored.get(id);
          return [id, route ? entryOf(generation, route) : ''];
        });
        return repairGroup(one, markerOf(generation, now), kept);
      }),
    );
  }

  return async () => {
    const markers = await Promise.all(
      GROUPS.map((group) => attempt(group, () => client.get(markerKey(group)))),
    );
    const reachedAll = !markers.includes(undefined);
    // A group without a marker has no entry that counts.
    const groups = markers.flatMap((marker, group) => (marker ? [{ group, marker }] : []));
    if (groups.length === 0) return reachedAll;

    const now = clock();
    const oldest = Math.min(...groups.map(({ marker }) => cursorOf(marker)));
    const changed = await store.writtenSince(oldest - OVERLAP_MS, MAX_BACKLOG);
    if (changed.length < MAX_BACKLOG)
      return (await repairChanges(groups, changed, now)).every(Boolean) && reachedAll;

    // One shard that comes back from long ago must not empty the others.
    const behind = groups.filter(({ marker }) => cursorOf(marker) <= oldest + OVERLAP_MS);
    newGenerations.inc(behind.length);
    const renewed = await Promise.all(behind.map((one) => repairGroup(one, markerOf(randomTag(), now), [])));
    return renewed.every(Boolean) && behind.length === groups.length && reachedAll;
  };
}
