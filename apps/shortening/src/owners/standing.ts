import type { Change, OwnerUpdate } from '@shorthop/contracts';
import { movedTo, type Link } from '@shorthop/links';
import { batchCalls, type Clock } from '@shorthop/platform';
import type { TrackMoves } from '../links/context';
import type { LinkWriter, Revision } from '../links/link-writer';
import type { OwnerStore } from './owner-store';

interface StandingParts {
  writer: LinkWriter;
  purge: { now(links: Link[], ownerId: string): Promise<void> };
  trackMoves: TrackMoves;
  clock: Clock;
}

export type ApplyStanding = ReturnType<typeof createApplyStanding>;

/** Brings links in line with their owner: blocks or unblocks them, deletes or restores them, or purges or moves them. */
export function createApplyStanding({ writer, purge, trackMoves, clock }: StandingParts) {
  return async (
    { id, standing, moveLinksTo }: Pick<OwnerUpdate, 'id' | 'standing' | 'moveLinksTo'>,
    links: Link[],
  ): Promise<void> => {
    // Links that are in that state already go too: an earlier try may have stored them and missed the cache.
    const change = async (action: Change['action'], targets: Link[], revise: Revision): Promise<void> => {
      // A link may have moved to another workspace, or been purged, since it was read.
      await writer.changeAll(targets, { by: null, action }, (link) =>
        link.ownerId === id && link.purgedAt === null ? revise(link) : {},
      );
    };

    if (standing === 'deleted') {
      if (moveLinksTo === undefined) return purge.now(links, id);
      return trackMoves(async (beforeMove) => {
        await beforeMove(links);
        await change('transfer', links, (link) => ({
          ...movedTo(moveLinksTo, link),
          ...withSuspension(link, null),
        }));
      });
    }
    if (standing === 'closed') {
      return change('delete', links, ({ deletedAt }) =>
        deletedAt === null ? { deletedAt: clock(), isDeletedWithWorkspace: true } : {},
      );
    }
    // Before restoring, so that a suspended workspace's links do not redirect in between.
    const isSuspended = standing === 'suspended';
    await change(isSuspended ? 'block' : 'unblock', links, (link) =>
      withSuspension(link, isSuspended ? clock() : null),
    );
    await change(
      'restore',
      links.filter(({ isDeletedWithWorkspace }) => isDeletedWithWorkspace),
      (link) => (link.isDeletedWithWorkspace ? { deletedAt: null, isDeletedWithWorkspace: false } : {}),
    );
  };
}

/** A link that is blocked by a suspension already keeps that time. */
function withSuspension({ blockedAt: { suspension, ...others } }: Link, since: number | null): Partial<Link> {
  return { blockedAt: since === null ? others : { ...others, suspension: suspension ?? since } };
}

/**
 * For links that were just made or moved, whose owner may just have been suspended or deleted. The gateway may have let
 * the call in before that, and the sweep of the owner's links may have passed already. The standing is stored before
 * the sweep starts, and is read here after the link is stored, so the sweep or this check catches every link.
 */
export async function checkOwners(owners: OwnerStore, apply: ApplyStanding, links: Link[]): Promise<void> {
  const ownerIds = [...new Set(links.flatMap(({ ownerId }) => ownerId ?? []))];
  for (const owner of ownerIds.length === 0 ? [] : await owners.get(ownerIds)) {
    const owned = links.filter(({ ownerId }) => ownerId === owner.id);
    if (owner.standing !== 'active') await apply(owner, owned);
  }
}

/** A writer that runs `checkOwners` on new links. */
export function withOwnerCheck(writer: LinkWriter, owners: OwnerStore, apply: ApplyStanding): LinkWriter {
  // Concurrent creates share one read, which starts after each of their links is stored.
  const check = batchCalls(async (calls: Link[][]) => {
    await checkOwners(owners, apply, calls.flat());
    return calls.map(() => undefined);
  });

  return {
    ...writer,
    async add(links, actor) {
      const result = await writer.add(links, actor);
      await check(links.filter((_, index) => result.added[index]));
      return result;
    },
  };
}
