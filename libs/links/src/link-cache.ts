import type { LinkId } from './link-id';

/** A writer's view of the cache. */
export interface LinkCache {
  /** Call after the store has the write. False if the cache was not reached, which leaves it to the repair loop. */
  forget(ids: LinkId[]): Promise<boolean>;
}

/** Embedded, visits read the store itself. */
export const noLinkCache: LinkCache = { forget: async () => true };
