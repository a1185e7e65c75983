import type { Change, LinkStatus } from '@shorthop/contracts';
import type { Link } from './link';
import type { LinkId } from './link-id';

export interface LinkPage {
  links: Link[];
  /** Opaque; null on the last page. A made-up one is refused with an `invalid_request` problem. */
  nextCursor: string | null;
}

export interface PageRequest {
  limit: number;
  cursor?: string;
}

export interface LinkQuery extends PageRequest {
  ownerId: string;
  /** `kept` is everything but deleted links, and `any` includes them. Purged links are never listed. */
  status: LinkStatus | 'kept' | 'any';
  now: number;
  longUrl?: string;
  /** Found anywhere in the code, destination, title or tags, in any letter case. */
  text?: string;
  tag?: string;
}

export interface LinkReplacement {
  link: Link;
  /** The `writeId` of the state that `link` was derived from. */
  replaces: string;
  /** Added to the history with the write; null for bookkeeping. Writing a purged link erases its history. */
  change: Change | null;
}

type LinkTask = 'purgeAt' | 'remindAt' | 'recheckAt';

/**
 * Every write is durable before it returns. One that throws `UnavailableError` may or may not have happened, and is
 * safe to repeat: finding its own `writeId` there counts as success.
 */
export interface LinkStore {
  /** In the order asked; null where there is no link. */
  get(ids: LinkId[]): Promise<(Link | null)[]>;
  /** For each link, false if its id is taken, by a tombstone too. */
  insert(links: Link[]): Promise<boolean[]>;
  /** For each replacement, false if another write came first. */
  replace(replacements: LinkReplacement[]): Promise<boolean[]>;
  /** The changes stored by `replace` with a version below `before`, newest first. */
  history(id: LinkId, before: number, limit: number): Promise<Change[]>;
  /** Newest first, by `createdAt`. */
  list(query: LinkQuery): Promise<LinkPage>;
  /** The owner's `reusable` links to this destination on the default domain, newest first, a handful at most. */
  findReusable(ownerId: string, longUrl: string): Promise<Link[]>;
  /** Links with any destination on one of these hosts (lower-case ASCII, no trailing dot) or their subdomains. */
  findByHosts(hosts: string[], page: PageRequest): Promise<LinkPage>;
  /** Links whose time for a task has come, longest due first. */
  findDue(task: LinkTask, now: number, limit: number): Promise<Link[]>;
}
