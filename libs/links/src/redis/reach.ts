import { repeat, withDeadline, type Stoppable } from '@shorthop/platform';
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

/** Undefined if that part of Redis is away. */
type Attempt = <T>(part: Part, command: () => Promise<T>) => Promise<T | undefined>;

export interface Reach extends Stoppable {
  attempt: Attempt;
  /** Also reaches a part that has come back and is not in use yet. */
  attemptRepair: Attempt;
}

const PROBE_EVERY_MS = 100;
/** While the store is away too, entries that may be old are better than none. */
const WAIT_FOR_REPAIR_MS = 1000;

/**
 * Leaves a part that failed alone until a probe reaches it. The connection's breaker cannot do that: while the other
 * shards answer it stays closed, and every batch would wait out its deadline on the frozen one. A part that comes back
 * has missed writes, so it gets a round of repair before it is used.
 */
export function createReach(redis: Redis, repair: () => Promise<unknown>): Reach {
  const away = new Set<Part>();
  const unrepaired = new Set<Part>();

  async function probe(part: Part): Promise<void> {
    await redis.guard(() => redis.client.get(markerKey(part)));
    away.delete(part);
  }

  const probes = repeat('probe the link cache', PROBE_EVERY_MS, async () => {
    await Promise.allSettled([...away].map(probe));
    const back = [...unrepaired].filter((part) => !away.has(part));
    if (back.length === 0) return;
    await withDeadline(Promise.allSettled([repair()]), WAIT_FOR_REPAIR_MS);
    for (const part of back) if (!away.has(part)) unrepaired.delete(part);
  });

  function attemptUnless(shunned: Set<Part>): Attempt {
    return async (part, command) => {
      if (shunned.has(part)) return undefined;
      try {
        return await redis.guard(command);
      } catch {
        away.add(part);
        unrepaired.add(part);
        return undefined;
      }
    };
  }

  return {
    stop: () => probes.stop(),
    attempt: attemptUnless(unrepaired),
    attemptRepair: attemptUnless(away),
  };
}
