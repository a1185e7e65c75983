import { crc32 } from 'node:zlib';
import { candidateIds, type Link, type LinkId, type LinkStore } from '@shorthop/links';

/** What stands at a link's code, compared with that link. */
export type Occupant =
  | 'nothing'
  /** The same owner's, to the same destination. */
  | 'same'
  /** The same owner's, edited since it was made. */
  | 'changed'
  /** The tombstone of one of the same owner's. */
  | 'purged'
  /** The same link, which its owner has deleted here. */
  | 'deleted'
  | 'another';

/** The stored links and those that an import is about to add, seen as one. */
export interface Occupancy {
  /** Reads what `occupantOf` needs for these links. */
  load(links: Link[]): Promise<void>;
  occupantOf(link: Link): Occupant;
  claim(link: Link): void;
  /** Forgets what was loaded. A dry run writes nothing, so it alone keeps its claims. */
  endBatch(): void;
}

/** One small integer a link, since a dry run holds millions: its destination, and in the last bit its kind. */
const markOf = (link: Link): number => (crc32(link.longUrl ?? '') & ~1) | Number(link.isAlias);

function compare(link: Link, stored: Link): Occupant {
  if (stored.ownerId !== link.ownerId) return 'another';
  if (stored.purgedAt !== null) return 'purged';
  if (stored.longUrl !== link.longUrl) return stored.version > 1 ? 'changed' : 'another';
  return stored.deletedAt !== null && link.deletedAt === null ? 'deleted' : 'same';
}

export function createOccupancy(store: LinkStore, isDryRun: boolean): Occupancy {
  const loaded = new Map<LinkId, Link | null>();
  const claims = new Map<LinkId, number>();

  function occupantAt(id: LinkId, link: Link): Occupant {
    // Under another id than the link's own, only an alias on either side makes one spelling reach both.
    const isInTheWay = (isAlias: boolean): boolean => id === link.id || link.isAlias || isAlias;
    const stored = loaded.get(id);
    if (stored && isInTheWay(stored.isAlias)) return compare(link, stored);
    const claim = claims.get(id);
    if (claim === undefined || !isInTheWay((claim & 1) === 1)) return 'nothing';
    return claim >> 1 === markOf(link) >> 1 ? 'same' : 'another';
  }

  return {
    async load(links) {
      const ids = links
        .flatMap(({ domain, code }) => candidateIds(domain, code))
        .filter((id) => !loaded.has(id));
      if (ids.length === 0) return;
      const found = await store.get(ids);
      ids.forEach((id, index) => loaded.set(id, found[index] ?? null));
    },
    occupantOf(link) {
      const occupants = candidateIds(link.domain, link.code).map((id) => occupantAt(id, link));
      return occupants.find((occupant) => occupant !== 'nothing') ?? 'nothing';
    },
    claim(link) {
      claims.set(link.id, markOf(link));
    },
    endBatch() {
      loaded.clear();
      if (!isDryRun) claims.clear();
    },
  };
}
