import type { Redis } from '@shorthop/platform/redis';
import type { LinkCache } from '../link-cache';
import { entryKey, GROUPS, markerKey } from './layout';
import { partition } from './reach';

/** Longer than a visit waits: a write that gives up is visible only after repair. */
const FORGET_DEADLINE_MS = 1500;
/** A restore has only just begun to connect. */
const FORGET_ALL_DEADLINE_MS = 10_000;

export function createRedisLinkCache(redis: Redis): LinkCache {
  return {
    async forget(ids) {
      if (ids.length === 0) return true;
      const deletions = partition(redis, ids).map(([, members]) =>
        redis.guard(() => redis.client.del(members.map((id) => entryKey(id))), FORGET_DEADLINE_MS),
      );
      return (await Promise.allSettled(deletions)).every(({ status }) => status === 'fulfilled');
    },
  };
}

/** For a restore, whose links are too old for the repair loop to notice. No entry counts without its marker. */
export async function forgetAllLinks(redis: Redis): Promise<void> {
  await Promise.all(
    GROUPS.map((group) => redis.guard(() => redis.client.del(markerKey(group)), FORGET_ALL_DEADLINE_MS)),
  );
}
