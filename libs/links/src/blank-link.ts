import type { Link } from './link';
import { aliasId, exactId } from './link-id';

export type LinkIdentity = Pick<Link, 'domain' | 'code' | 'isAlias' | 'ownerId' | 'createdAt'>;

/** A first version with nothing set. The writer fills in the schedule and the marks of the write. */
export function blankLink({ domain, code, isAlias, ownerId, createdAt }: LinkIdentity): Link {
  return {
    id: isAlias ? aliasId(domain, code) : exactId(domain, code),
    domain,
    code,
    isAlias,
    isImportedCode: false,
    longUrl: null,
    title: null,
    tags: [],
    passwordHash: null,
    forwardQuery: false,
    rules: [],
    split: [],
    ownerId,
    manageTokenHash: null,
    contact: null,
    reusable: false,
    requestMark: null,
    importedClicks: 0,
    createdAt,
    updatedAt: createdAt,
    updatedBy: ownerId,
    version: 1,
    expiresAt: null,
    deletedAt: null,
    purgedAt: null,
    blockedAt: {},
    purgeAt: null,
    remindAt: null,
    recheckAt: null,
    writeId: '',
    writtenAt: 0,
  };
}
