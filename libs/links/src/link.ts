import type { LinkStatus, Threat } from '@shorthop/contracts';
import type { LinkFields } from './link-fields';
import type { LinkId } from './link-id';

/** A link is never removed, only purged to a tombstone, so that its code is never issued again. */
export interface Link extends LinkFields {
  id: LinkId;
  domain: string;
  /** As typed or generated. */
  code: string;
  createdAt: number;
  updatedAt: number;
  updatedBy: string | null;
  /** Unique to each write, bookkeeping too. Compare-and-set compares it, and a retry recognises its write by it. */
  writeId: string;
  /** The time of that write, by which cache repair finds it. */
  writtenAt: number;
}

/** The account that made the link, or null if it was made without one. */
export function makerIdOf({ createdBy, ownerId }: Pick<Link, 'createdBy' | 'ownerId'>): string | null {
  return createdBy === '' ? null : (createdBy ?? ownerId);
}

/** The fields that say who made a new link. */
export function madeBy(
  accountId: string | null,
  ownerId: string | null,
): Pick<Link, 'createdBy' | 'updatedBy'> {
  return { createdBy: accountId === ownerId ? null : accountId, updatedBy: accountId };
}

/** The fields of a link in another workspace. It keeps its maker. */
export function movedTo(ownerId: string, link: Link): Partial<Link> {
  return { ownerId, createdBy: makerIdOf(link) ?? '', reusable: false };
}

export function isBlocked(link: Pick<Link, 'blockedAt'>): boolean {
  return Object.keys(link.blockedAt).length > 0;
}

/** The Web Risk verdict, fresh or not, if nothing else blocks the link. */
export function threatOf({ blockedAt, threat }: Pick<Link, 'blockedAt' | 'threat'>): Threat | null {
  return blockedAt.unsafe !== undefined && Object.keys(blockedAt).length === 1 ? threat : null;
}

/** The part of a link's status that only a write changes. An `open` link is active, scheduled, used up or expired. */
export function stateOf(link: Pick<Link, 'deletedAt' | 'blockedAt'>): 'open' | 'blocked' | 'deleted' {
  if (link.deletedAt !== null) return 'deleted';
  return isBlocked(link) ? 'blocked' : 'open';
}

export function isUsedUp({ maxClicks, usesSpent }: Pick<Link, 'maxClicks' | 'usesSpent'>): boolean {
  return maxClicks !== null && usesSpent >= maxClicks;
}

export function statusOf(link: Omit<Link, 'rules' | 'split'>, now: number): LinkStatus {
  const state = stateOf(link);
  if (state !== 'open') return state;
  // A purged link has expired, even if the clock has since been set back.
  if (link.purgedAt !== null || (link.expiresAt !== null && link.expiresAt <= now)) return 'expired';
  if (link.startsAt !== null && link.startsAt > now) return 'scheduled';
  return isUsedUp(link) ? 'used_up' : 'active';
}

export type Destinations = Pick<Link, 'longUrl' | 'rules' | 'split' | 'expiredUrl'>;

/** Every URL that a visit to the link can reach. */
export function destinationsOf({ longUrl, rules, split, expiredUrl }: Destinations): string[] {
  const targets = [...rules, ...split].map((target) => target.long_url);
  return [...new Set([longUrl, ...targets, expiredUrl].filter((url) => url !== null))];
}

/** Whether visitors can add a path or a query to the link's destinations. */
export const isForwarding = (link: Pick<Link, 'forwardPath' | 'forwardQuery'>): boolean =>
  link.forwardPath || link.forwardQuery;
