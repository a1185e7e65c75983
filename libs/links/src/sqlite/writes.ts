import { isDeepStrictEqual } from 'node:util';
import type { Change } from '@shorthop/contracts';
import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import type { LinkId } from '../link-id';
import type { LinkReplacement } from '../link-store';
import { routeOf } from '../route';
import { entryOf, type Entry } from './catalogue/entries';
import { prepareFiling } from './catalogue/filing';
import { encodeRoute } from './route-text';
import { BY_ID, ROW_COLUMNS, rowOf, selectLinks, type Stored } from './rows';
import { termsOf } from './terms';

/** Each runs inside the caller's transaction. */
export interface LinkWrites {
  insert(links: Link[]): boolean[];
  replace(replacement: LinkReplacement): boolean;
  /** Stores the links whatever is there. */
  put(links: Link[]): void;
  addChange(id: LinkId, change: Change): void;
}

const POSITIONS_PER_MS = 1024;
const LATEST_MS = 2 ** 43 - 2 ** 20;

export function prepareWrites(database: Database): LinkWrites {
  const byId = selectLinks(database, BY_ID);
  const filing = prepareFiling(database);
  const slots = ROW_COLUMNS.replace(/\w+/g, '?');
  const lastPosition = database
    .prepare<[number, number], number | null>(
      'SELECT max(position) FROM links WHERE position >= ? AND position < ?',
    )
    .pluck();
  const insertRoute = database.prepare('INSERT OR IGNORE INTO routes VALUES (?, ?, ?)');
  const updateRoute = database.prepare('UPDATE routes SET route = ? WHERE id = ?');
  const insertRow = database.prepare(`INSERT INTO links (${ROW_COLUMNS}, position) VALUES (${slots}, ?)`);
  const updateRow = database.prepare(`UPDATE links SET (${ROW_COLUMNS}) = (${slots}) WHERE position = ?`);
  const insertTerms = database.prepare('INSERT INTO link_terms (rowid, terms) VALUES (?, ?)');
  const deleteTerms = database.prepare(
    "INSERT INTO link_terms (link_terms, rowid, terms) VALUES ('delete', ?, ?)",
  );
  const insertChange = database.prepare('REPLACE INTO changes VALUES (?, ?, ?)');
  const deleteChanges = database.prepare('DELETE FROM changes WHERE id = ?');

  /** A millisecond's positions are taken in order, and a full one spills into the next. */
  function freePosition(createdAt: number, previous: number): number {
    const wanted = Math.max(-LATEST_MS, Math.min(createdAt, LATEST_MS)) * POSITIONS_PER_MS;
    let position = Math.max(wanted, previous + 1);
    if (position > wanted && position % POSITIONS_PER_MS !== 0) return position;
    for (; ; position += POSITIONS_PER_MS) {
      const end = position + POSITIONS_PER_MS;
      const free = (lastPosition.get(position, end) ?? position - 1) + 1;
      if (free < end) return free;
    }
  }

  /** Returns the links whose id was taken. */
  function add(links: Link[]): Link[] {
    const taken: Link[] = [];
    const entriesByOwner = new Map<string, Entry[]>();
    let previous = -Infinity;
    // FTS5 writes a segment whenever a row id is lower than the one before.
    for (const link of links.toSorted((a, b) => a.createdAt - b.createdAt)) {
      const position = freePosition(link.createdAt, previous);
      if (insertRoute.run(link.id, encodeRoute(link.id, routeOf(link)), position).changes === 0) {
        taken.push(link);
        continue;
      }
      insertRow.run(rowOf(link), position);
      const terms = termsOf(link);
      if (terms) insertTerms.run(BigInt(position), terms);
      previous = position;
      const entry = entryOf(position, link);
      if (entry === null || link.ownerId === null) continue;
      if (!entriesByOwner.get(link.ownerId)?.push(entry)) entriesByOwner.set(link.ownerId, [entry]);
    }
    for (const [ownerId, entries] of entriesByOwner) filing.add(ownerId, entries);
    return taken;
  }

  function refile(position: number, old: Link, link: Link): void {
    const [oldEntry, entry] = [entryOf(position, old), entryOf(position, link)];
    const stays = oldEntry !== null && old.ownerId === link.ownerId;
    if (stays && isDeepStrictEqual(oldEntry, entry)) return;
    if (oldEntry && old.ownerId !== null) filing.change(old.ownerId, position, stays ? entry : null);
    if (entry && link.ownerId !== null && !stays) filing.add(link.ownerId, [entry]);
  }

  function overwrite({ position, link: old }: Stored, link: Link): void {
    updateRoute.run(encodeRoute(link.id, routeOf(link)), link.id);
    updateRow.run(rowOf(link), position);
    if (link.purgedAt !== null) deleteChanges.run(link.id);
    refile(position, old, link);
    const [oldTerms, terms] = [termsOf(old), termsOf(link)];
    if (terms === oldTerms) return;
    if (oldTerms) deleteTerms.run(BigInt(position), oldTerms);
    if (terms) insertTerms.run(BigInt(position), terms);
  }

  function addChange(id: LinkId, change: Change): void {
    insertChange.run(id, change.version, JSON.stringify(change));
  }

  return {
    insert(links) {
      const refused = new Set(add(links).filter((link) => byId.one(link.id)?.link.writeId !== link.writeId));
      return links.map((link) => !refused.has(link));
    },
    replace({ link, replaces, change }) {
      const stored = byId.one(link.id);
      if (stored?.link.writeId !== replaces) return stored?.link.writeId === link.writeId;
      overwrite(stored, link);
      if (change && link.purgedAt === null) addChange(link.id, change);
      return true;
    },
    put(links) {
      for (const link of add(links)) {
        const stored = byId.one(link.id);
        if (stored) overwrite(stored, link);
      }
    },
    addChange,
  };
}
