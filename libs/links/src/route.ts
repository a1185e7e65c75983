import { isBlocked, type Link } from './link';
import type { LinkId } from './link-id';

export type RouteOptions = Pick<Link, 'passwordHash' | 'forwardQuery' | 'rules' | 'split'>;

/** As much of a link as a visit needs: what redirect reads and the cache holds. */
export interface Route extends Pick<Link, 'code' | 'isAlias' | 'ownerId' | 'longUrl' | 'expiresAt'> {
  gone: 'deleted' | 'blocked' | null;
  /** Null for a plain link, which then costs a visit nothing more. */
  options: RouteOptions | null;
}

export function routeOf(link: Link): Route {
  const { code, isAlias, ownerId, longUrl, expiresAt, passwordHash, forwardQuery, rules, split } = link;
  const gone = link.deletedAt !== null ? 'deleted' : isBlocked(link) ? 'blocked' : null;
  const hasOptions = passwordHash !== null || forwardQuery || rules.length > 0 || split.length > 0;
  const options = hasOptions ? { passwordHash, forwardQuery, rules, split } : null;
  return { code, isAlias, ownerId, longUrl, expiresAt, gone, options };
}

/** Redirect's view of the link store. Every read sees every write acknowledged before it started. */
export interface RouteStore {
  /** In the order asked; null where there is no link. */
  routes(ids: LinkId[]): Promise<(Route | null)[]>;
  /** Ids of up to `limit` links whose `writtenAt` is at or after `since`. */
  writtenSince(since: number, limit: number): Promise<LinkId[]>;
}
