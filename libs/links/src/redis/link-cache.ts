import type { Redis } from '@shorthop/platform/redis';
import type { LinkCache } from '../link-cache';
import { entryKey, GROUPS, markerKey } from './layout';
import { byPartition } from './partitions';

/** Longer than a visit's deadline, because a write that misses it answers 202 and shows only after repair. */
const FORGET_DEADLINE_MS = 1500;
/** Includes the time to connect, since a restore opens its connection just before this call. */
const FORGET_ALL_DEADLINE_MS = 10_000;

export function createRedisLinkCache(redis: Redis): LinkCache {
  return {
    async forget(ids) {
      if (ids.length === 0) return true;
      const deletions = byPartition(redis, ids).map(([, members]) =>
        redis.guard(() => redis.client.del(members.map((id) => entryKey(id))), FORGET_DEADLINE_MS),
      );
      return (await Promise.allSettled(deletions)).every(({ status }) => status === 'fulfilled');
    },
  };
}

/** For a restore, whose links are too old for the repair loop to notice. Deleting the markers voids every entry. */
export async function forgetAllLinks(redis: Redis): Promise<void> {
  await Promise.all(
    GROUPS.map((group) => redis.guard(() => redis.client.del(markerKey(group)), FORGET_ALL_DEADLINE_MS)),
  );
}
