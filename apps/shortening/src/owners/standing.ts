import type { OwnerUpdate } from '@shorthop/contracts';
import type { Link } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
import type { Purge } from '../expiry/purge';
import type { LinkWriter } from '../links/link-writer';
import type { OwnerStore } from './owner-store';

/** Blocks, frees or purges links to match their owner's standing. */
export type ApplyStanding = (standing: OwnerUpdate['standing'], links: Link[]) => Promise<void>;

export function createApplyStanding(writer: LinkWriter, purge: Purge, clock: Clock): ApplyStanding {
  return async (standing, links) => {
    if (standing === 'deleted') return purge.now(links);
    const isSuspended = standing === 'suspended';
    const behind = links.filter(({ blockedAt }) => (blockedAt.suspension !== undefined) !== isSuspended);
    await writer.changeAll(behind, { by: null, action: isSuspended ? 'block' : 'unblock' }, (link) => {
      const { suspension = clock(), ...others } = link.blockedAt;
      return { blockedAt: isSuspended ? { ...others, suspension } : others };
    });
  };
}

/**
 * A create that the gateway let in just before a suspension or deletion can be stored after the sweep has passed.
 * The standing is stored before the sweep starts and read here after the link is stored, so one of them sees the other.
 */
export function heedingStanding(writer: LinkWriter, owners: OwnerStore, apply: ApplyStanding): LinkWriter {
  return {
    ...writer,
    async add(links) {
      const result = await writer.add(links);
      const owned = links.filter(({ ownerId }, index) => ownerId !== null && result.added[index]);
      if (owned.length === 0) return result;
      for (const { id, standing } of await owners.get([
        ...new Set(owned.flatMap(({ ownerId }) => ownerId ?? [])),
      ])) {
        if (standing !== 'active')
          await apply(
            standing,
            owned.filter(({ ownerId }) => ownerId === id),
          );
      }
      return result;
    },
  };
}
