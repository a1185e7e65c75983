import { z } from 'zod';
import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import { decodeCursor, encodeCursor, hostsOf, matcherFor, MAX_REUSABLE } from '../link-queries';
import type { LinkPage, LinkQuery, LinkStore } from '../link-store';
import { NEVER, selectLinks, STATE, WITH_ROUTES, type Stored } from './rows';
import { hashOf, hostTerm, ownerTerm, tagTerm, textQuery, urlTerm } from './terms';

/** A status with fewer links than this is the quickest way into an account. */
const FEW_LINKS = 2000;
const IN_STATUS = 'state BETWEEN @minState AND @maxState AND ends_at > @endsAfter AND ends_at <= @endsBy';
const ANY_STATUS = { minState: STATE.open, maxState: STATE.deleted, endsAfter: -NEVER, endsBy: NEVER };

function statusBounds({ status, now }: LinkQuery): typeof ANY_STATUS {
  const only = (state: number): typeof ANY_STATUS => ({ ...ANY_STATUS, minState: state, maxState: state });
  return {
    any: ANY_STATUS,
    kept: { ...ANY_STATUS, maxState: STATE.blocked },
    active: { ...only(STATE.open), endsAfter: now },
    expired: { ...only(STATE.open), endsBy: now },
    blocked: only(STATE.blocked),
    deleted: only(STATE.deleted),
  }[status];
}

function termQuery({ ownerId, longUrl, tag, text }: LinkQuery): string {
  if (longUrl !== undefined) return urlTerm(ownerId, longUrl);
  const scope = tag === undefined ? ownerTerm(ownerId) : tagTerm(ownerId, tag);
  if (text) return `${textQuery(text)} AND ${scope}`;
  return tag === undefined ? '' : scope;
}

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
  const byOwner = selectLinks(
    database,
    `links INDEXED BY links_by_owner ${WITH_ROUTES}
     WHERE owner_hash = @owner AND links.position < @before AND ${IN_STATUS} ORDER BY links.position DESC`,
  );
  const byTerms = selectLinks(
    database,
    `link_terms(@terms) CROSS JOIN links ON links.position = link_terms.rowid ${WITH_ROUTES}
     WHERE link_terms.rowid < CAST(@before AS INTEGER) AND ${IN_STATUS} ORDER BY link_terms.rowid DESC`,
  );
  const ofStatus = `SELECT position FROM links INDEXED BY links_by_status
    WHERE owner_hash = @owner AND state = @minState AND ends_at > @endsAfter AND ends_at <= @endsBy`;
  const hasMany = database.prepare(`${ofStatus} LIMIT 1 OFFSET ${FEW_LINKS}`);
  const byStatus = selectLinks(
    database,
    `links ${WITH_ROUTES} WHERE links.position IN (${ofStatus} AND position < @before) ORDER BY links.position DESC`,
  );

  return {
    async list(query) {
      const terms = termQuery(query);
      const bounds = {
        ...statusBounds(query),
        owner: hashOf(query.ownerId),
        before: startOf(query.cursor),
        terms,
      };
      const isRareStatus = bounds.minState === bounds.maxState && !hasMany.get(bounds);
      const index = isRareStatus ? byStatus : terms ? byTerms : byOwner;
      return pageOf(index.each(bounds), matcherFor(query), query.limit);
    },

    async findReusable(ownerId, longUrl) {
      const candidates = byTerms.each({ ...ANY_STATUS, before: NEVER, terms: urlTerm(ownerId, longUrl) });
      const matches = (link: Link): boolean =>
        link.reusable && link.domain === '' && link.ownerId === ownerId && link.longUrl === longUrl;
      return pageOf(candidates, matches, MAX_REUSABLE).links;
    },

    async findByHosts(hosts, { cursor, limit }) {
      const before = startOf(cursor);
      if (hosts.length === 0) return { links: [], nextCursor: null };
      const wanted = new Set(hosts);
      const candidates = byTerms.each({ ...ANY_STATUS, before, terms: hosts.map(hostTerm).join(' OR ') });
      return pageOf(candidates, (link) => hostsOf(link).some((host) => wanted.has(host)), limit);
    },
  };
}
