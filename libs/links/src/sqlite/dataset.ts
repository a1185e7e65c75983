import type { Dataset } from '@shorthop/platform';
import type { Database } from '@shorthop/platform/sqlite';
import { DUMP_PAGE_SIZE, recordsOf, splitRecords, type LinkWithEvent } from '../link-dataset';
import type { EventTable } from './events';
import { LAST_WRITE_SEQ, selectLinks, takePage, type Stored } from './rows';
import type { LinkWrites } from './writes';

/** Room for what one page of a restore changes. With less, SQLite writes the log early and must then read it back. */
const LOAD_CACHE_KIB = 128 * 1024;

export function createLinkDataset(database: Database, writes: LinkWrites, events: EventTable): Dataset {
  const after = selectLinks(database, 'links.position > ? ORDER BY links.position');
  const writtenAfter = selectLinks(database, 'write_seq > ? ORDER BY write_seq');
  const lastWriteSeq = database.prepare(LAST_WRITE_SEQ).pluck();
  const positionOf = database.prepare<[string], number>('SELECT position FROM routes WHERE id = ?').pluck();
  const anyLink = database.prepare('SELECT 1 FROM links LIMIT 1');

  function* linksAfter(last: Stored | undefined, since: number | null): Iterable<Stored & LinkWithEvent> {
    const links =
      since === null
        ? after(last?.position ?? Number.MIN_SAFE_INTEGER)
        : writtenAfter(last?.writeSeq ?? since);
    for (const stored of links) {
      const lastEvent = events.find(stored.position, stored.link.version);
      yield { ...stored, lastEvent, bytes: stored.bytes + JSON.stringify(lastEvent ?? null).length };
    }
  }

  const load = database.transaction((records: unknown[]) => {
    const loaded = splitRecords(records);
    writes.put(loaded.links);
    for (const { linkId, event } of loaded.events) {
      const position = positionOf.get(linkId);
      if (position !== undefined) events.put(position, event);
    }
  });

  return {
    name: 'links',
    kind: 'changes',
    mark: async () => lastWriteSeq.get() as number,
    // A page at a time, because one long read would keep the server from emptying its write-ahead log.
    async *dump(since) {
      const pageAfter = (last?: Stored): (Stored & LinkWithEvent)[] =>
        takePage(linksAfter(last, since), DUMP_PAGE_SIZE).items;
      for (let page = pageAfter(); page.length > 0; page = pageAfter(page.at(-1)))
        yield* recordsOf(page, events.history);
    },
    async load(records) {
      database.pragma(`cache_size = -${LOAD_CACHE_KIB}`);
      load.immediate(records);
    },
    isEmpty: async () => anyLink.get() === undefined,
  };
}
