import { repeat, SECOND_MS, type Clock, type Stoppable } from '@shorthop/platform';
import type { Redis } from '@shorthop/platform/redis';
import type { LinkId } from '../link-id';
import type { RouteSource, RouteStore } from '../route';
import { createEntries, type Routes } from './entries';
import { cacheReads, reportRepairLag } from './metrics';
import { createReach } from './reach';
import { createRepair } from './repair';
import { shareReads } from './shared-reads';

export interface CachedRouteParts {
  redis: Redis;
  store: RouteStore;
  clock: Clock;
}

export type CachedRoutes = Required<RouteSource> & Stoppable;

const REPAIR_EVERY_MS = 500;

/** The store behind Redis, with the loop that mends whatever a writer or Redis itself left stale. */
export function createCachedRoutes({ redis, store, clock }: CachedRouteParts): CachedRoutes {
  const reach = createReach(redis, () => repair());
  const entries = createEntries(redis, reach, clock);
  const repair = createRepair(redis, reach, store, clock);

  let repairedAt = clock();
  reportRepairLag(() => (clock() - repairedAt) / SECOND_MS);
  const repairs = repeat('repair the link cache', REPAIR_EVERY_MS, async () => {
    const startedAt = clock();
    if (await repair()) repairedAt = startedAt;
  });

  const readThrough = shareReads(async (ids: Set<LinkId>): Promise<Routes> => {
    const { cached: routes, tokens } = await entries.claim(ids);
    const missing = [...ids].filter((id) => !routes.has(id));
    if (missing.length === 0) return routes;

    cacheReads.inc({ result: 'miss' }, missing.length);
    const stored = await store.routes(missing);
    missing.forEach((id, index) => routes.set(id, stored[index] ?? null));
    await entries.fill(tokens, routes);
    return routes;
  });

  return {
    async routes(ids) {
      const routes = await readThrough(ids);
      return ids.map((id) => routes.get(id) ?? null);
    },
    cache: {
      async routes(ids) {
        const routes = await entries.read(new Set(ids));
        cacheReads.inc({ result: 'hit' }, routes.size);
        return ids.map((id) => routes.get(id));
      },
      keepUnknown: (ids) => void entries.prolong(new Set(ids)),
    },
    async stop() {
      await Promise.all([repairs.stop(), reach.stop()]);
    },
  };
}
