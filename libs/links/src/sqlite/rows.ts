import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import { OPTION_KEYS } from '../link-fields';
import type { LinkId } from '../link-id';
import { packLink, unpackLink, type PackedLink } from '../link-record';
import { startPage, type Page } from '../paging';
import { decodeRoute } from './route-text';

export interface Stored {
  /** The link's row id in every table. It grows with `createdAt`, so each index yields links in the order of a list. */
  position: number;
  link: Link;
  writeSeq: number;
  bytes: number;
}

export const LAST_WRITE_SEQ = 'SELECT coalesce(max(write_seq), 0) FROM links';
export const ROW_COLUMNS = `id, created_at, written_at, write_id, purge_at, remind_at, recheck_at, rest`;

/** The values of `ROW_COLUMNS`. What the route holds is not kept twice. */
export function rowOf(link: Link): unknown[] {
  const { id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt, ...unindexed } = packLink(link);
  const { code, isAlias, ownerId, longUrl, expiresAt, ...rest } = unindexed;
  for (const key of OPTION_KEYS) if (key in rest) rest[key] = undefined;
  return [id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt, JSON.stringify(rest)];
}

type Due = number | null;
type Row = [number, number, string, LinkId, number, number, string, Due, Due, Due, string];

function storedOf(row: Row): Stored {
  const [position, writeSeq, route, id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt, rest] =
    row;
  const { code, isAlias, ownerId, longUrl, expiresAt, options } = decodeRoute(id, route);
  const packed = Object.assign(
    { id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt },
    { code, isAlias, ownerId, longUrl, expiresAt },
    options,
    JSON.parse(rest) as Partial<PackedLink>,
  );
  return { position, writeSeq, link: unpackLink(packed), bytes: route.length + rest.length };
}

/** Takes items until a page is full, and reads no further. */
export function takePage<Item extends { bytes: number }>(items: Iterable<Item>, limit: number): Page<Item> {
  const { page, add } = startPage<Item>(limit);
  for (const item of items) if (!add(item, item.bytes)) break;
  return page;
}

/** Prepares a query for links, which reads them one at a time. `where` may end with an `ORDER BY`. */
export function selectLinks(database: Database, where: string): (...values: unknown[]) => Iterable<Stored> {
  const statement = database
    .prepare<unknown[], Row>(
      `SELECT links.position, write_seq, route, links.${ROW_COLUMNS}
       FROM links CROSS JOIN routes ON routes.id = links.id WHERE ${where}`,
    )
    .raw();
  return function* (...values) {
    for (const row of statement.iterate(...values)) yield storedOf(row);
  };
}

export function prepareLinkById(database: Database): (id: LinkId) => Stored | undefined {
  const statement = database
    .prepare<[LinkId], Row>(
      `SELECT position, write_seq, route, links.${ROW_COLUMNS} FROM routes CROSS JOIN links USING (position) WHERE routes.id = ?`,
    )
    .raw();
  return (id) => {
    const row = statement.get(id);
    return row && storedOf(row);
  };
}
