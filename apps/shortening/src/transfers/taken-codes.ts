import { crc32 } from 'node:zlib';
import { candidateIds, type Link, type LinkId, type LinkStore, type LinkSummary } from '@shorthop/links';

/** What already has a link's code, compared with that link. */
export type Conflict =
  | 'none'
  /** The same owner's link to the same destination. */
  | 'same'
  /** The same owner's, edited since it was made. */
  | 'changed'
  /** The tombstone of one of the same owner's. */
  | 'purged'
  /** The same link, which its owner has deleted here. */
  | 'deleted'
  | 'another';

/** A dry run holds millions of claims, so each is one integer: a hash of the destination, with `isAlias` as its last bit. */
const claimOf = (link: Link): number => (crc32(link.longUrl ?? '') & ~1) | Number(link.isAlias);

function compare(link: Link, stored: LinkSummary): Conflict {
  if (stored.ownerId !== link.ownerId) return 'another';
  if (stored.purgedAt !== null) return 'purged';
  if (stored.longUrl !== link.longUrl) return stored.version > 1 ? 'changed' : 'another';
  return stored.deletedAt !== null && link.deletedAt === null ? 'deleted' : 'same';
}

export type TakenCodes = ReturnType<typeof createTakenCodes>;

/** The codes of stored links, together with those that earlier rows of an import have claimed. */
export function createTakenCodes(store: Pick<LinkStore, 'summaries'>, isDryRun: boolean) {
  const loaded = new Map<LinkId, LinkSummary | null>();
  const claims = new Map<LinkId, number>();

  function conflictAt(id: LinkId, link: Link): Conflict {
    // Links with different ids conflict only if one is an alias, which every spelling of its code reaches.
    const conflicts = (isAlias: boolean): boolean => id === link.id || link.isAlias || isAlias;
    const stored = loaded.get(id);
    if (stored && conflicts(stored.isAlias)) return compare(link, stored);
    const claim = claims.get(id);
    if (claim === undefined || !conflicts((claim & 1) === 1)) return 'none';
    return claim >> 1 === claimOf(link) >> 1 ? 'same' : 'another';
  }

  return {
    /** Reads what `conflictOf` needs for these links. */
    async load(links: Link[]): Promise<void> {
      const ids = links
        .flatMap(({ domain, code }) => candidateIds(domain, code))
        .filter((id) => !loaded.has(id));
      const summaries = await store.summaries(ids);
      ids.forEach((id, index) => loaded.set(id, summaries[index] ?? null));
    },
    conflictOf(link: Link): Conflict {
      const conflicts = candidateIds(link.domain, link.code).map((id) => conflictAt(id, link));
      return conflicts.find((conflict) => conflict !== 'none') ?? 'none';
    },
    claim(link: Link): void {
      claims.set(link.id, claimOf(link));
    },
    /** Forgets what was loaded. A dry run writes nothing, so it alone keeps its claims. */
    endBatch(): void {
      loaded.clear();
      if (!isDryRun) claims.clear();
    },
  };
}
