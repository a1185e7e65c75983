import type { OwnerUpdate } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import { batchCalls, type Clock } from '@shorthop/platform';
import type { LinkWriter } from '../links/link-writer';
import type { OwnerStore } from './owner-store';

export type ApplyStanding = ReturnType<typeof createApplyStanding>;

/** Blocks the links of a suspended account, unblocks an active one's, and purges a deleted one's. */
export function createApplyStanding(
  writer: LinkWriter,
  purge: { now(links: Link[]): Promise<void> },
  clock: Clock,
) {
  return async (standing: OwnerUpdate['standing'], links: Link[]): Promise<void> => {
    if (standing === 'deleted') return purge.now(links);
    const isSuspended = standing === 'suspended';
    // Links that are in that state already go too: an earlier try may have stored them and missed the cache.
    await writer.changeAll(links, { by: null, action: isSuspended ? 'block' : 'unblock' }, (link) => {
      const { suspension = clock(), ...others } = link.blockedAt;
      return { blockedAt: isSuspended ? { ...others, suspension } : others };
    });
  };
}

/**
 * A writer that blocks or purges a new link if its owner has just been suspended or deleted. The gateway may have let
 * the create in before that, and the sweep of the owner's links may have passed already. The standing is stored before
 * the sweep starts, and is read here after the link is stored, so the sweep or this check catches every link.
 */
export function withOwnerCheck(writer: LinkWriter, owners: OwnerStore, apply: ApplyStanding): LinkWriter {
  // Concurrent creates share one read, which starts after each of their links is stored.
  const standingOf = batchCalls(async (ids: string[]) => {
    const found = await owners.get([...new Set(ids)]);
    return ids.map((id) => found.find((owner) => owner.id === id)?.standing ?? 'active');
  });

  return {
    ...writer,
    async add(links, actor) {
      const result = await writer.add(links, actor);
      const added = links.filter((_, index) => result.added[index]);
      for (const id of new Set(added.flatMap(({ ownerId }) => ownerId ?? []))) {
        const standing = await standingOf(id);
        const owned = added.filter(({ ownerId }) => ownerId === id);
        if (standing !== 'active') await apply(standing, owned);
      }
      return result;
    },
  };
}
