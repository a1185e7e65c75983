import type { Database } from '@shorthop/platform/sqlite';
import type { Link } from '../link';
import type { LinkWithEvent } from '../link-dataset';
import { createEventOf, type EventActor } from '../link-events';
import { rivalIdsOf, withoutSpellingConflicts, type LinkId } from '../link-id';
import type { LinkReplacement } from '../link-store';
import { routeOf } from '../route';
import type { EventTable } from './events';
import { prepareIndexing } from './indexes';
import { preparePageKeyErasure } from './page-keys';
import { encodeRoute } from './route-text';
import { LAST_WRITE_SEQ, prepareLinkById, ROW_COLUMNS, rowOf, type Stored } from './rows';

const POSITIONS_PER_MS = 1024;
/** Keeps every position a safe integer. */
const LATEST_MS = 2 ** 43 - 2 ** 20;

export type LinkWrites = ReturnType<typeof prepareWrites>;

/** Each write runs inside the caller's transaction. */
export function prepareWrites(database: Database, events: EventTable) {
  const byId = prepareLinkById(database);
  const index = prepareIndexing(database);
  const erasePageKeys = preparePageKeyErasure(database);
  const flushTokens = database.prepare("INSERT INTO link_words (link_words) VALUES ('flush')");
  const columns = `${ROW_COLUMNS}, write_seq`;
  const slots = `${ROW_COLUMNS.replace(/\w+/g, '?')}, (${LAST_WRITE_SEQ}) + 1`;
  const lastPosition = database
    .prepare<[number, number], number | null>(
      'SELECT max(position) FROM links WHERE position >= ? AND position < ?',
    )
    .pluck();
  const insertRoute = database.prepare('INSERT OR IGNORE INTO routes VALUES (?, ?, ?)');
  const updateRoute = database.prepare('UPDATE routes SET route = :route WHERE id = :id AND route <> :route');
  const countRouteChange = database.prepare('UPDATE route_changes SET count = count + 1');
  const insertRow = database.prepare(`INSERT INTO links (${columns}, position) VALUES (${slots}, ?)`);
  const updateRow = database.prepare(`UPDATE links SET (${columns}) = (${slots}) WHERE position = ?`);

  /** Each millisecond has its own range of positions, taken in order. When that is full, the next range is used. */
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

  /** Returns the links whose id was free. */
  function add(links: LinkWithEvent[]): Set<Link> {
    // FTS5 writes a segment whenever a row id is lower than the one before.
    const encoded = links
      .toSorted((a, b) => a.link.createdAt - b.link.createdAt)
      .map(({ link, lastEvent }) => {
        return { link, lastEvent, route: encodeRoute(link.id, routeOf(link)), row: rowOf(link) };
      });
    const added: (LinkWithEvent & { position: number })[] = [];
    for (const { link, lastEvent, route, row } of encoded) {
      const position = freePosition(link.createdAt, added.at(-1)?.position ?? -Infinity);
      if (insertRoute.run(link.id, route, position).changes === 0) continue;
      insertRow.run(row, position);
      added.push({ position, link, lastEvent });
    }
    for (const { position, lastEvent } of added) if (lastEvent) events.put(position, lastEvent);
    index.add(added);
    return new Set(added.map(({ link }) => link));
  }

  /** Returns the tokens that left the search index. */
  function overwrite({ position, link: old }: Stored, { link, lastEvent }: LinkWithEvent): string[] {
    const route = encodeRoute(link.id, routeOf(link));
    if (updateRoute.run({ id: link.id, route }).changes > 0) countRouteChange.run();
    updateRow.run(rowOf(link), position);
    if (link.purgedAt !== null) events.erase(position);
    else if (lastEvent) events.put(position, lastEvent);
    return index.update(position, old, link);
  }

  /** Whether an earlier attempt made this very write. */
  function wasWritten({ id, version, writeId }: Link): boolean {
    const stored = byId(id);
    if (!stored) return false;
    return stored.link.writeId === writeId || events.find(stored.position, version)?.writeId === writeId;
  }

  return {
    insert(links: Link[], actor?: EventActor): boolean[] {
      const isAliasAt = new Map<LinkId, boolean>();
      for (const id of links.flatMap(rivalIdsOf)) {
        const rival = byId(id);
        if (rival) isAliasAt.set(id, rival.link.isAlias);
      }
      const free = withoutSpellingConflicts(links, isAliasAt);
      const added = add(free.map((link) => ({ link, lastEvent: createEventOf(link, actor) })));
      return links.map((link) => added.has(link) || wasWritten(link));
    },

    /** Starts no further replacement once `maxMs` have passed, and returns the outcomes of those that it tried. */
    replace(replacements: LinkReplacement[], maxMs = Infinity): boolean[] {
      const stopAt = performance.now() + maxMs;
      const deletedTokens: string[][] = [];
      const outcomes: boolean[] = [];
      for (const { link, replaces, event } of replacements) {
        const stored = byId(link.id);
        const isCurrent = stored?.link.writeId === replaces;
        if (isCurrent) deletedTokens.push(overwrite(stored, { link, lastEvent: event ?? undefined }));
        outcomes.push(isCurrent || wasWritten(link));
        // FTS5 would put the deletions, which take most of the time, off until the commit.
        if (link.purgedAt !== null) flushTokens.run();
        if (performance.now() > stopAt) break;
      }
      erasePageKeys(deletedTokens.flat());
      return outcomes;
    },

    /** Stores the links whatever is there, for a restore. */
    put(links: LinkWithEvent[]): void {
      const added = add(links);
      const deletedTokens = links.flatMap((each) => {
        const stored = added.has(each.link) ? undefined : byId(each.link.id);
        return stored ? overwrite(stored, each) : [];
      });
      erasePageKeys(deletedTokens);
    },
  };
}
