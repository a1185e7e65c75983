import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import type { LinkId } from '../link-id';
import { packLink, unpackLink, type PackedLink } from '../link-record';
import { decodeRoute } from './route-text';

export interface Stored {
  /** Orders links by `createdAt`, in the table, the catalogue and the term index alike. */
  position: number;
  link: Link;
}

export const ROW_COLUMNS = `id, created_at, written_at, write_id, purge_at, remind_at, recheck_at, rest`;

/** The values of `ROW_COLUMNS`. What the route holds is not kept twice. */
export function rowOf(link: Link): unknown[] {
  const { id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt, ...unindexed } = packLink(link);
  const { code, isAlias, ownerId, longUrl, expiresAt, passwordHash, forwardQuery, rules, split, ...rest } =
    unindexed;
  return [id, createdAt, writtenAt, writeId, purgeAt, remindAt, recheckAt, JSON.stringify(rest)];
}

type Due = number | null;
type Row = [number, LinkId, string, number, number, string, Due, Due, Due, string];

function storedOf([
  position,
  id,
  route,
  createdAt,
  writtenAt,
  writeId,
  purgeAt,
  remindAt,
  recheckAt,
  rest,
]: Row): Stored {
  const { code, isAlias, ownerId, longUrl, expiresAt, options } = decodeRoute(id, route);
  const packed = {
    id,
    code,
    isAlias,
    ownerId,
    longUrl,
    expiresAt,
    createdAt,
    writtenAt,
    writeId,
    purgeAt,
    remindAt,
    recheckAt,
  };
  return {
    position,
    link: unpackLink(Object.assign(packed, options, JSON.parse(rest) as Partial<PackedLink>)),
  };
}

export interface Selection {
  one(...parameters: unknown[]): Stored | undefined;
  all(...parameters: unknown[]): Stored[];
  each(...parameters: unknown[]): Iterable<Stored>;
}

/** `from` must join `links` and `routes`. */
export function selectLinks(database: Database, from: string): Selection {
  const statement = database
    .prepare<unknown[], Row>(
      `SELECT links.position, links.id, route, created_at, written_at, write_id, purge_at, remind_at, recheck_at, rest
       FROM ${from}`,
    )
    .raw();
  return {
    one(...parameters) {
      const row = statement.get(...parameters);
      return row && storedOf(row);
    },
    all: (...parameters) => statement.all(...parameters).map(storedOf),
    *each(...parameters) {
      for (const row of statement.iterate(...parameters)) yield storedOf(row);
    },
  };
}

export const BY_ID = 'routes CROSS JOIN links USING (position) WHERE routes.id = ?';
export const WITH_ROUTES = 'CROSS JOIN routes ON routes.id = links.id';
