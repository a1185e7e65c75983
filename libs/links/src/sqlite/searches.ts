import * as z from 'zod';
import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import { decodeCursor, encodeCursor, hostsOf, matcherFor, MAX_REUSABLE } from '../link-queries';
import type { LinkPage, LinkQuery, LinkStore } from '../link-store';
import { browse } from './catalogue/browsing';
import { NEVER } from './catalogue/entries';
import { selectLinks, WITH_ROUTES, type Stored } from './rows';
import { hostTerm, urlTerm } from './terms';

function startOf(cursor: string | undefined): number {
  return cursor === undefined ? NEVER : decodeCursor(cursor, z.int());
}

function pageOf(candidates: Iterable<Stored>, matches: (link: Link) => boolean, limit: number): LinkPage {
  const links: Link[] = [];
  let last = NEVER;
  for (const { position, link } of candidates) {
    if (!matches(link)) continue;
    if (links.length === limit) return { links, nextCursor: encodeCursor(last) };
    links.push(link);
    last = position;
  }
  return { links, nextCursor: null };
}

/** An index yields candidates, newest first, and each is checked against the link itself until a page is full. */
export function prepareSearches(
  database: Database,
): Pick<LinkStore, 'list' | 'findReusable' | 'findByHosts'> {
  const byPosition = selectLinks(database, `links ${WITH_ROUTES} WHERE links.position = ?`);
  const byTerms = selectLinks(
    database,
    `link_terms(?) CROSS JOIN links ON links.position = link_terms.rowid ${WITH_ROUTES}
     WHERE link_terms.rowid < CAST(? AS INTEGER) ORDER BY link_terms.rowid DESC`,
  );

  function* catalogued(query: LinkQuery, before: number): Iterable<Stored> {
    for (const position of browse(database, query, before)) yield* byPosition.all(position);
  }

  return {
    async list(query) {
      const { ownerId, longUrl, cursor, limit } = query;
      const before = startOf(cursor);
      const candidates =
        longUrl === undefined ? catalogued(query, before) : byTerms.each(urlTerm(ownerId, longUrl), before);
      return pageOf(candidates, matcherFor(query), limit);
    },

    async findReusable(ownerId, longUrl) {
      const candidates = byTerms.each(urlTerm(ownerId, longUrl), NEVER);
      const matches = (link: Link): boolean =>
        link.reusable && link.domain === '' && link.ownerId === ownerId && link.longUrl === longUrl;
      return pageOf(candidates, matches, MAX_REUSABLE).links;
    },

    async findByHosts(hosts, { cursor, limit }) {
      const before = startOf(cursor);
      if (hosts.length === 0) return { links: [], nextCursor: null };
      const wanted = new Set(hosts);
      const candidates = byTerms.each(hosts.map(hostTerm).join(' OR '), before);
      return pageOf(candidates, (link) => hostsOf(link).some((host) => wanted.has(host)), limit);
    },
  };
}
