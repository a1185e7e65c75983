import type { Threat } from '@shorthop/contracts';
import { isBlocked, threatOf, type Link } from './link';
import type { LinkId } from './link-id';

export type RouteOptions = Pick<Link, 'passwordHash' | 'forwardQuery' | 'rules' | 'split'>;

/** As much of a link as a visit needs: what redirect reads and the cache holds. */
export interface Route extends Pick<Link, 'code' | 'isAlias' | 'ownerId' | 'longUrl' | 'expiresAt'> {
  gone: 'deleted' | 'blocked' | null;
  /** Only on a link that Web Risk blocks. */
  threat?: Threat;
  /** Null for a plain link, which then costs a visit nothing more. */
  options: RouteOptions | null;
}

export function routeOf(link: Link): Route {
  const { code, isAlias, ownerId, longUrl, expiresAt, passwordHash, forwardQuery, rules, split } = link;
  const gone = link.deletedAt !== null ? 'deleted' : isBlocked(link) ? 'blocked' : null;
  const hasOptions = passwordHash !== null || forwardQuery || rules.length > 0 || split.length > 0;
  const options = hasOptions ? { passwordHash, forwardQuery, rules, split } : null;
  const threat = gone === 'blocked' ? threatOf(link) : null;
  return { code, isAlias, ownerId, longUrl, expiresAt, gone, options, ...(threat && { threat }) };
}

/** Redirect's view of the link store. Every read sees every write acknowledged before it started. */
export interface RouteStore {
  /** In the order asked; null where there is no link. */
  routes(ids: LinkId[]): Promise<(Route | null)[]>;
  /** Ids of up to `limit` links whose `writtenAt` is at or after `since`. */
  writtenSince(since: number, limit: number): Promise<LinkId[]>;
}

export interface RouteCache {
  /** Never waits for the store: undefined where the cache cannot say. */
  routes(ids: LinkId[]): Promise<(Route | null | undefined)[]>;
  /** Remembers for as long as any link that these ids hold none, since each is one spelling of an alias. */
  keepUnknown(ids: LinkId[]): void;
}

/** Where redirect finds links: the store itself, or the store behind a cache that its reads fill. */
export interface RouteSource extends Pick<RouteStore, 'routes'> {
  cache?: RouteCache;
}
