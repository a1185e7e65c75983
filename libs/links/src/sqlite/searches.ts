import * as z from 'zod';
import type { Database } from '@shorthop/platform/sqlite';
import { MAX_REUSABLE, MAX_TAGS, urlKeyOf } from '../link-queries';
import type { LinkPage, LinkQuery, LinkStore, ListedId } from '../link-store';
import { decodeCursor, encodeCursor } from '../paging';
import { NEVER } from './indexes';
import { listSqlOf } from './list-sql';
import { selectLinks, takePage, type Stored } from './rows';

type Searches = Pick<LinkStore, 'list' | 'listIds' | 'count' | 'tagCounts' | 'findReusable' | 'findByHosts'>;

/** FTS5 ignores a bound on the row id unless it is an integer, and a JavaScript number is bound as a float. */
function startOf(cursor: string | undefined): bigint {
  return BigInt(cursor === undefined ? NEVER : decodeCursor(cursor, z.int()));
}

export function prepareSearches(database: Database): Searches {
  const atPosition = selectLinks(database, 'links.position = ?');
  const idsAt = database.prepare<[string], ListedId>(
    `SELECT links.id, created_at AS createdAt, coalesce(rest ->> 'importedClicks', 0) AS importedClicks
     FROM json_each(?) CROSS JOIN links ON position = value`,
  );
  const toUrl = database
    .prepare<[string], number>('SELECT position FROM listings WHERE url_key = ? ORDER BY position DESC')
    .pluck();
  const onHosts = database
    .prepare<[string, bigint, number], number>(
      `SELECT position FROM link_hosts WHERE host IN (SELECT value FROM json_each(?)) AND position < ?
       ORDER BY position DESC LIMIT ?`,
    )
    .pluck();
  const selectTags = database.prepare<[string], { name: string; links: number }>(
    `SELECT * FROM (SELECT name, links FROM tag_counts WHERE owner_id = ? ORDER BY links DESC, name LIMIT ${MAX_TAGS})
     ORDER BY name`,
  );

  function* linksAt(positions: Iterable<number>): Iterable<Stored> {
    for (const position of positions) yield* atPosition(position);
  }

  /** `positions` holds one more than `limit` if more follow. A link on two wanted hosts is in it twice. */
  function pageAt(positions: number[], limit: number): LinkPage {
    const { items, hasMore } = takePage(linksAt(new Set(positions)), limit);
    return {
      links: items.map(({ link }) => link),
      nextCursor: hasMore || positions.length > limit ? encodeCursor(items.at(-1)?.position) : null,
    };
  }

  /** One more than `limit`, if more follow. */
  function positionsOf({ cursor, limit, ...filter }: LinkQuery): number[] {
    const before = startOf(cursor);
    if (filter.search?.length === 0) return [];
    const { ordered, values } = listSqlOf(database, filter);
    return database
      .prepare<[object], number>(`${ordered} AND position < :before ORDER BY position DESC LIMIT :limit`)
      .pluck()
      .all({ ...values, before, limit: limit + 1 });
  }

  return {
    list: async (query) => pageAt(positionsOf(query), query.limit),

    async listIds(query) {
      const positions = positionsOf(query);
      return {
        links: idsAt.all(JSON.stringify(positions.slice(0, query.limit))),
        nextCursor: positions.length > query.limit ? encodeCursor(positions[query.limit - 1]) : null,
      };
    },

    async count(filter) {
      if (filter.search?.length === 0) return { total: 0, capped: false };
      const { unordered, values, maxCount } = listSqlOf(database, filter);
      const rows = maxCount === null ? unordered : `${unordered} LIMIT ${maxCount + 1}`;
      const counted = database.prepare(`SELECT count(*) FROM (${rows})`).pluck().get(values) as number;
      const total = Math.min(counted, maxCount ?? counted);
      return { total, capped: counted > total };
    },

    tagCounts: async (ownerId) => selectTags.all(ownerId),

    async findReusable(ownerId, longUrl, domain) {
      const links = [];
      for (const { link } of linksAt(toUrl.iterate(urlKeyOf(ownerId, longUrl)))) {
        const fits =
          link.reusable && link.domain === domain && link.ownerId === ownerId && link.longUrl === longUrl;
        if (fits && links.push(link) === MAX_REUSABLE) break;
      }
      return links;
    },

    findByHosts: async (hosts, { cursor, limit }) =>
      pageAt(onHosts.all(JSON.stringify(hosts), startOf(cursor), limit + 1), limit),
  };
}
