import { isDeepStrictEqual } from 'node:util';
import type { Database } from '@shorthop/platform/sqlite';
import { isUsedUp, stateOf, type Link } from '../link';
import { hostsOf, urlKeyOf } from '../link-queries';
import { preparePathIndexing } from './path-index';
import { selectLinks, takePage, type Stored } from './rows';
import { tokensOf } from './word-index';

/** In `listings.expires_at`, and above every position. */
export const NEVER = Number.MAX_SAFE_INTEGER;

// What the tables that serve lists and searches hold of one link. A purged link is in none of them.

const isListed = (link: Link): link is Link & { ownerId: string } =>
  link.purgedAt === null && link.ownerId !== null;

/** The columns of `listings` after the position. */
function listingOf(link: Link): unknown[] | null {
  if (!isListed(link)) return null;
  const { ownerId, domain, expiresAt, startsAt, longUrl } = link;
  return [
    ownerId,
    stateOf(link),
    domain,
    expiresAt ?? NEVER,
    startsAt ?? 0,
    Number(isUsedUp(link)),
    urlKeyOf(ownerId, longUrl ?? ''),
  ];
}

const indexedHostsOf = (link: Link): string[] => (link.purgedAt === null ? hostsOf(link) : []);
const indexedTokensOf = (link: Link): string[] => (isListed(link) ? tokensOf(link, link.ownerId) : []);
const countedTagsOf = (link: Link): Iterable<string> =>
  isListed(link) && link.deletedAt === null ? new Set(link.tags) : [];

function without(all: string[], some: string[]): string[] {
  const unwanted = new Set(some);
  return all.filter((item) => !unwanted.has(item));
}

/** Each method runs inside the caller's transaction. */
interface Indexing {
  /** Indexes new links, given in the order of their positions. */
  add(links: Pick<Stored, 'position' | 'link'>[]): void;
  /** Brings the indexes from a link's old state to its new one. Returns the tokens that it deleted. */
  update(position: number, old: Link, link: Link): string[];
}

export function prepareIndexing(database: Database): Indexing {
  // Not REPLACE: that opens a savepoint, at which FTS5 writes out a segment, and doubles the time of an import.
  const insertListing = database.prepare('INSERT INTO listings VALUES (?, ?, ?, ?, ?, ?, ?, ?)');
  const deleteListing = database.prepare('DELETE FROM listings WHERE position = ?');
  const insertHost = database.prepare('INSERT OR IGNORE INTO link_hosts VALUES (?, ?)');
  const deleteHost = database.prepare('DELETE FROM link_hosts WHERE host = ? AND position = ?');
  const insertTokens = database.prepare('INSERT INTO link_words (rowid, words) VALUES (?, ?)');
  const deleteTokens = database.prepare(
    "INSERT INTO link_words (link_words, rowid, words) VALUES ('delete', ?, ?)",
  );
  const addToTag = database.prepare(
    'INSERT INTO tag_counts VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET links = links + excluded.links',
  );
  const deleteUnusedTag = database.prepare(
    'DELETE FROM tag_counts WHERE owner_id = ? AND name = ? AND links = 0',
  );
  const indexPaths = preparePathIndexing(database);

  return {
    // One table at a time, which keeps its data in the processor's cache. That more than halves the time FTS5 takes.
    add(links) {
      for (const { link } of links) indexPaths(null, link);

      const listings = links.map(({ position, link }) => [position, listingOf(link)] as const);
      for (const [position, listing] of listings) if (listing) insertListing.run(position, listing);

      const hosts = links.map(({ position, link }) => [position, indexedHostsOf(link)] as const);
      for (const [position, names] of hosts) for (const host of names) insertHost.run(host, position);

      for (const { link } of links) for (const tag of countedTagsOf(link)) addToTag.run(link.ownerId, tag, 1);

      const texts = links.map(({ position, link }) => [position, indexedTokensOf(link).join(' ')] as const);
      for (const [position, text] of texts) if (text !== '') insertTokens.run(BigInt(position), text);
    },

    update(position, old, link) {
      indexPaths(old, link);
      const [oldListing, listing] = [listingOf(old), listingOf(link)];
      if (!isDeepStrictEqual(oldListing, listing)) {
        if (oldListing) deleteListing.run(position);
        if (listing) insertListing.run(position, listing);
      }

      const [oldHosts, hosts] = [indexedHostsOf(old), indexedHostsOf(link)];
      for (const host of without(oldHosts, hosts)) deleteHost.run(host, position);
      for (const host of without(hosts, oldHosts)) insertHost.run(host, position);

      for (const tag of countedTagsOf(link)) addToTag.run(link.ownerId, tag, 1);
      for (const tag of countedTagsOf(old)) {
        addToTag.run(old.ownerId, tag, -1);
        deleteUnusedTag.run(old.ownerId, tag);
      }

      // A table without content deletes exactly the tokens that it is given. Each costs a page write, so only those
      // that differ are named. Both statements run, which keeps FTS5's count of rows right.
      const [oldTokens, tokens] = [indexedTokensOf(old), indexedTokensOf(link)];
      const [removed, added] = [without(oldTokens, tokens), without(tokens, oldTokens)];
      if (removed.length === 0 && added.length === 0) return [];
      if (oldListing) deleteTokens.run(BigInt(position), removed.join(' '));
      if (listing) insertTokens.run(BigInt(position), added.join(' '));
      return removed;
    },
  };
}

/** Fills empty indexes, for a migration. */
export function indexAllLinks(database: Database): void {
  const index = prepareIndexing(database);
  const linksAfter = selectLinks(database, 'links.position > ? ORDER BY links.position');
  for (let last: number | undefined = -NEVER; last !== undefined;) {
    const { items }: { items: Stored[] } = takePage(linksAfter(last), 1000);
    index.add(items);
    last = items.at(-1)?.position;
  }
}
