import { createHash } from 'node:crypto';
import type { Change } from '@shorthop/contracts';
import { MINUTE_MS } from '@shorthop/platform';
import { isBlocked, type Link } from '../link';
import type { LinkId } from '../link-id';
import { hostsOf, searchTextOf } from '../link-queries';
import { packLink, unpackLink, type PackedLink } from '../link-record';

export interface LinkDocument extends Omit<PackedLink, 'id'> {
  _id: LinkId;
  /** The history entry of this very write. It moves to `link_changes` before the next one. */
  lastChange?: Change;
  /** On a tombstone: when to erase its history once more, after any write that was under way has ended. */
  sweepAt?: number;
  hosts?: string[];
  /** These three are on the links that an owner's listing can show. */
  search?: string;
  urlKey?: string;
  unusual?: 'deleted' | 'blocked';
}

export function urlKeyOf(ownerId: string, longUrl: string): string {
  return createHash('sha256').update(`${ownerId} ${longUrl}`).digest('base64url').slice(0, 12);
}

export function documentOf(link: Link, lastChange: Change | null = null): LinkDocument {
  const { id, ...fields } = packLink(link);
  const document: LinkDocument = { _id: id, ...fields };
  if (link.purgedAt !== null) return { ...document, sweepAt: link.writtenAt + MINUTE_MS };

  const hosts = hostsOf(link);
  if (hosts.length > 0) document.hosts = hosts;
  if (lastChange) document.lastChange = lastChange;
  if (link.ownerId === null) return document;
  document.search = searchTextOf(link);
  if (link.longUrl !== null) document.urlKey = urlKeyOf(link.ownerId, link.longUrl);
  if (link.deletedAt !== null) document.unusual = 'deleted';
  else if (isBlocked(link)) document.unusual = 'blocked';
  return document;
}

/** The projection for `linkOf`. */
export const LINK_FIELDS = { lastChange: 0, hosts: 0, search: 0, urlKey: 0 };

export function linkOf(document: LinkDocument): Link {
  return unpackLink({ ...document, id: document._id });
}
