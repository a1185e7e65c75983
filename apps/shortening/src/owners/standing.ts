import type { OwnerUpdate } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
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
  return {
    ...writer,
    async add(links, actor) {
      const result = await writer.add(links, actor);
      const added = links.filter((_, index) => result.added[index]);
      const ownerIds = [...new Set(added.flatMap(({ ownerId }) => ownerId ?? []))];
      for (const { id, standing } of ownerIds.length === 0 ? [] : await owners.get(ownerIds)) {
        const owned = added.filter(({ ownerId }) => ownerId === id);
        if (standing !== 'active') await apply(standing, owned);
      }
      return result;
    },
  };
}
