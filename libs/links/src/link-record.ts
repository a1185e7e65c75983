import type { Link } from './link';
import { EMPTY_FIELDS, isSet } from './link-fields';
import { aliasId, exactId } from './link-id';
import type { LinkSummary } from './link-store';

/** A link less every value that `unpackLink` can supply: how stores and backups hold it. */
export type PackedLink = Pick<Link, 'id' | 'createdAt' | 'writeId' | 'writtenAt'> & Partial<Link>;

/** The values that a record implies by its other fields. */
function impliedBy({
  id,
  writtenAt,
  ownerId,
}: PackedLink): Pick<Link, 'domain' | 'code' | 'updatedAt' | 'updatedBy'> {
  const slash = id.indexOf('/');
  return {
    domain: id.slice(0, slash),
    code: id.slice(slash + 1),
    updatedAt: writtenAt,
    updatedBy: ownerId ?? null,
  };
}

/** It has every key of a link. Adding keys to a copy would make V8 use a slow dictionary, at ten times the cost. */
const TEMPLATE: Link = {
  ...EMPTY_FIELDS,
  id: '',
  domain: '',
  code: '',
  createdAt: 0,
  updatedAt: 0,
  updatedBy: null,
  writeId: '',
  writtenAt: 0,
};

/** Fields that this release does not know stay on the link, so an edit or a backup keeps what a newer one wrote. */
export function unpackLink(packed: PackedLink): Link {
  return Object.assign({ ...TEMPLATE }, impliedBy(packed), packed);
}

const isDeclared = (key: string): key is keyof typeof EMPTY_FIELDS => Object.hasOwn(EMPTY_FIELDS, key);

export function packLink(link: Link): PackedLink {
  const { id, createdAt, writeId, writtenAt } = link;
  const packed: PackedLink & Record<string, unknown> = { id, createdAt, writeId, writtenAt };
  const implied: Record<string, unknown> = impliedBy(link);
  // An unknown field may hold the owner's text, which a purge must erase.
  const keepsUnknown = link.purgedAt === null;
  for (const key of Object.keys(link)) {
    const value: unknown = link[key as keyof Link];
    const isKept = isDeclared(key)
      ? isSet(key, value)
      : key in implied
        ? value !== implied[key]
        : keepsUnknown;
    if (isKept) packed[key] = value;
  }
  return packed;
}

export function summaryOf(link: Link | null | undefined): LinkSummary | null {
  if (!link) return null;
  const { rules, split, ...summary } = link;
  return summary;
}

/** A first version with nothing set. The writer fills in the schedule, `writeId` and `writtenAt`. */
export function blankLink(
  identity: Pick<Link, 'domain' | 'code' | 'isAlias' | 'ownerId' | 'createdAt'>,
): Link {
  const { domain, code, isAlias, ownerId, createdAt } = identity;
  const id = isAlias ? aliasId(domain, code) : exactId(domain, code);
  return unpackLink({
    id,
    domain,
    code,
    isAlias,
    ownerId,
    createdAt,
    updatedAt: createdAt,
    writeId: '',
    writtenAt: 0,
  });
}
