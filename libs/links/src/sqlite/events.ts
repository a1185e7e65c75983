import type { Database } from '@shorthop/platform/sqlite';
import type { LinkEvent } from '../link-events';
import type { LinkId } from '../link-id';
import type { LinkStore } from '../link-store';
import { startPage } from '../paging';

export type EventTable = ReturnType<typeof prepareEvents>;

export function prepareEvents(database: Database) {
  const selectBefore = database
    .prepare<[LinkId, number], string>(
      `SELECT event FROM events WHERE position = (SELECT position FROM routes WHERE id = ?) AND version < ?
       ORDER BY version DESC`,
    )
    .pluck();
  const select = database
    .prepare<[number, number], string>('SELECT event FROM events WHERE position = ? AND version = ?')
    .pluck();
  const upsert = database.prepare(
    'INSERT INTO events (position, version, event) VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET event = excluded.event',
  );
  const deleteAll = database.prepare('DELETE FROM events WHERE position = ?');
  const parse = (text: string): LinkEvent => JSON.parse(text) as LinkEvent;

  return {
    history: async (id: LinkId, before: number, limit: number): ReturnType<LinkStore['history']> => {
      const { page, add } = startPage<string>(limit);
      for (const text of selectBefore.iterate(id, before)) if (!add(text, text.length)) break;
      return { events: page.items.map(parse), hasMore: page.hasMore };
    },
    /** The event that made this version of the link at `position`. */
    find(position: number, version: number): LinkEvent | undefined {
      const text = select.get(position, version);
      return text === undefined ? undefined : parse(text);
    },
    put: (position: number, event: LinkEvent): void =>
      void upsert.run(position, event.version, JSON.stringify(event)),
    erase: (position: number): void => void deleteAll.run(position),
  };
}
