import type { Link } from './link';

type Essential = 'id' | 'createdAt' | 'writeId' | 'writtenAt';

/** A link less every value that `unpackLink` can supply: how stores and backups hold it. */
export type PackedLink = Pick<Link, Essential> & Partial<Link>;

export function unpackLink(packed: PackedLink): Link {
  const { id, createdAt, writeId, writtenAt } = packed;
  const slash = id.indexOf('/');
  return {
    id,
    domain: packed.domain ?? id.slice(0, slash),
    code: packed.code ?? id.slice(slash + 1),
    isAlias: packed.isAlias ?? false,
    isImportedCode: packed.isImportedCode ?? false,
    longUrl: packed.longUrl ?? null,
    title: packed.title ?? null,
    tags: packed.tags ?? [],
    passwordHash: packed.passwordHash ?? null,
    forwardQuery: packed.forwardQuery ?? false,
    rules: packed.rules ?? [],
    split: packed.split ?? [],
    ownerId: packed.ownerId ?? null,
    manageTokenHash: packed.manageTokenHash ?? null,
    contact: packed.contact ?? null,
    reusable: packed.reusable ?? false,
    requestMark: packed.requestMark ?? null,
    importedClicks: packed.importedClicks ?? 0,
    createdAt,
    updatedAt: packed.updatedAt ?? writtenAt,
    updatedBy: packed.updatedBy === undefined ? (packed.ownerId ?? null) : packed.updatedBy,
    version: packed.version ?? 1,
    expiresAt: packed.expiresAt ?? null,
    deletedAt: packed.deletedAt ?? null,
    purgedAt: packed.purgedAt ?? null,
    blockedAt: packed.blockedAt ?? {},
    threat: packed.threat ?? null,
    purgeAt: packed.purgeAt ?? null,
    remindAt: packed.remindAt ?? null,
    recheckAt: packed.recheckAt ?? null,
    writeId,
    writtenAt,
  };
}

function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null && Object.keys(value).length === 0;
}

export function packLink(link: Link): PackedLink {
  const { id, createdAt, writeId, writtenAt } = link;
  const packed: PackedLink = { id, createdAt, writeId, writtenAt };
  if (link.ownerId !== null) packed.ownerId = link.ownerId;
  const usual = unpackLink(packed);
  for (const field of Object.keys(usual) as (keyof Link)[]) {
    const value = link[field];
    if (value !== usual[field] && !isEmpty(value)) (packed as Record<string, unknown>)[field] = value;
  }
  return packed;
}
