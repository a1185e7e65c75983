import { repeat, type Stoppable } from '@shorthop/platform';
import type { Redis } from '@shorthop/platform/redis';
import type { LinkId } from '../link-id';
import { groupOf, markerKey } from './layout';

/** What one command can cover: one group on a Cluster, and all of them on a single server. */
export type Part = number;

export function partOf(redis: Redis, group: number): Part {
  return redis.client.isCluster ? group : 0;
}

export function partition(redis: Redis, ids: Iterable<LinkId>): [Part, LinkId[]][] {
  if (!redis.client.isCluster) return [[0, [...ids]]];
  return [...byGroup(ids)];
}

export function byGroup(ids: Iterable<LinkId>): Map<number, LinkId[]> {
  const groups = new Map<number, LinkId[]>();
  for (const id of ids) {
    const group = groupOf(id);
    const members = groups.get(group);
    if (members) members.push(id);
    else groups.set(group, [id]);
  }
  return groups;
}

export interface Reach extends Stoppable {
  /** Undefined if that part of Redis is away. */
  attempt<T>(part: Part, command: () => Promise<T>): Promise<T | undefined>;
}

const PROBE_EVERY_MS = 100;

/**
 * Leaves a part that failed alone until a probe reaches it. The connection's breaker cannot do that: while the other
 * shards answer it stays closed, and every batch would wait out its deadline on the frozen one.
 */
export function createReach(redis: Redis): Reach {
  const away = new Set<Part>();

  async function probe(part: Part): Promise<void> {
    await redis.guard(() => redis.client.get(markerKey(part)));
    away.delete(part);
  }
  const probes = repeat('probe the link cache', PROBE_EVERY_MS, () =>
    Promise.allSettled([...away].map(probe)),
  );

  return {
    stop: () => probes.stop(),
    async attempt(part, command) {
      if (away.has(part)) return undefined;
      try {
        return await redis.guard(command);
      } catch {
        away.add(part);
        return undefined;
      }
    },
  };
}
