import type { DuckDBConnection } from '@duckdb/node-api';
import type { Database } from '@shorthop/platform/sqlite';
import type { ClickRow } from '../click-row';
import type { LinkClicks } from '../click-store';
import { query, queryInPages } from './sql';

interface Gain extends LinkClicks {
  workspaceId: string | null;
}

const sumsOf = (rows: string): string =>
  `SELECT link AS "linkId", any_value(workspace) AS "workspaceId", sum(weight)::DOUBLE AS clicks FROM (${rows}) GROUP BY link`;
const CLICKS_BY_PEOPLE = 'SELECT link, workspace, weight FROM clicks WHERE NOT bot';

export type Totals = ReturnType<typeof openTotals>;

/**
 * Each link's total, derived from the log. SQLite holds the totals up to some write, and memory what links have gained
 * since, which is read from the log again after a crash. Call `catchUp` and all that changes them between log writes.
 */
export function openTotals(sqlite: Database) {
  const select = sqlite.prepare<[string], number>('SELECT clicks FROM totals WHERE link = ?').pluck();
  const selectMost = sqlite.prepare<[string, number], LinkClicks>(
    'SELECT link AS linkId, clicks FROM totals WHERE workspace = ? ORDER BY clicks DESC LIMIT ?',
  );
  const upsert = sqlite.prepare(
    'INSERT INTO totals VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET clicks = clicks + excluded.clicks',
  );
  const remove = sqlite.prepare('DELETE FROM totals WHERE link = ?');
  const updateWorkspace = sqlite.prepare('UPDATE totals SET workspace = ? WHERE link = ?');
  const selectThrough = sqlite.prepare<[], number>('SELECT written FROM totals_through').pluck();
  const removeThrough = sqlite.prepare('DELETE FROM totals_through');
  const insertThrough = sqlite.prepare('INSERT INTO totals_through VALUES (?)');

  const gains = new Map<string, Gain>();
  /** The last write of rows that `gains` holds; null while `catchUp` is due. */
  let gainsThrough: number | null = null;

  const addToStored = sqlite.transaction((added: Gain[], through?: number): void => {
    for (const { linkId, workspaceId, clicks } of added) upsert.run(linkId, workspaceId, clicks);
    removeThrough.run();
    if (through !== undefined) insertThrough.run(through);
  });

  async function rebuild(connection: DuckDBConnection, through: number): Promise<void> {
    removeThrough.run();
    sqlite.exec('DELETE FROM totals');
    const everything = sumsOf(`${CLICKS_BY_PEOPLE} UNION ALL SELECT link, workspace, clicks FROM dropped`);
    for await (const page of queryInPages<Gain>(connection, `${everything} ORDER BY link`)) addToStored(page);
    addToStored([], through);
  }

  const of = (linkId: string): number => (select.get(linkId) ?? 0) + (gains.get(linkId)?.clicks ?? 0);

  return {
    isCurrent: (): boolean => gainsThrough !== null,
    unsavedLinks: (): number => gains.size,
    of,

    mostIn(workspaceId: string, limit: number): LinkClicks[] {
      const links = selectMost.all(workspaceId, limit).filter(({ linkId }) => !gains.has(linkId));
      for (const { linkId, workspaceId: its } of gains.values()) {
        if (its === workspaceId) links.push({ linkId, clicks: of(linkId) });
      }
      return links.sort((a, b) => b.clicks - a.clicks).slice(0, limit);
    },

    async catchUp(connection: DuckDBConnection): Promise<void> {
      if (gainsThrough !== null) return;
      gains.clear();
      const [last] = await query<{ written: number | null }>(
        connection,
        'SELECT max(written)::DOUBLE AS written FROM clicks',
      );
      const [written, stored] = [last?.written ?? 0, selectThrough.get()];
      // Totals that are ahead of the log belong to a log that was lost or replaced, or whose last rows were erased.
      if (stored === undefined || stored > written) await rebuild(connection, written);
      else {
        const newer = await query<Gain>(connection, sumsOf(`${CLICKS_BY_PEOPLE} AND written > $stored`), {
          stored,
        });
        for (const gain of newer) gains.set(gain.linkId, gain);
      }
      gainsThrough = written;
    },

    add(rows: ClickRow[], written: number): void {
      if (gainsThrough === null) return;
      for (const { linkId, workspaceId, bot, weight } of rows) {
        if (bot) continue;
        const gain = gains.get(linkId);
        if (gain) gain.clicks += weight;
        else gains.set(linkId, { linkId, workspaceId, clicks: weight });
      }
      gainsThrough = written;
    },

    save(): void {
      if (gainsThrough === null || gains.size === 0) return;
      // In the table's own order, so that each of its pages is written once.
      addToStored(
        [...gains.keys()].sort().map((linkId) => gains.get(linkId) as Gain),
        gainsThrough,
      );
      gains.clear();
    },

    /** Takes each link's new workspace, or null to forget the link. */
    change: sqlite.transaction((changes: Map<string, string | null>): void => {
      for (const [linkId, workspaceId] of changes) {
        const gain = gains.get(linkId);
        if (workspaceId === null) {
          remove.run(linkId);
          gains.delete(linkId);
        } else {
          updateWorkspace.run(workspaceId, linkId);
          if (gain) gain.workspaceId = workspaceId;
        }
      }
    }),

    /** After a write whose outcome is unknown. */
    forgetGains(): void {
      gainsThrough = null;
    },

    /** Before a change to the log that `add` cannot follow. */
    invalidate(): void {
      removeThrough.run();
      gainsThrough = null;
    },
  };
}
