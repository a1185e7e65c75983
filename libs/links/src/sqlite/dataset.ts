import type { Change } from '@shorthop/contracts';
import type { Dataset } from '@shorthop/platform';
import type { Database } from '@shorthop/platform/sqlite';
import type { LinkId } from '../link-id';
import { recordsOf, splitRecords, DUMP_PAGE_SIZE } from '../link-dataset';
import { selectLinks, WITH_ROUTES, type Stored } from './rows';
import type { LinkWrites } from './writes';

type History = (id: LinkId, before: number, limit: number) => Promise<Change[]>;

export function createLinkDataset(database: Database, writes: LinkWrites, history: History): Dataset {
  const limit = `LIMIT ${DUMP_PAGE_SIZE}`;
  const after = selectLinks(
    database,
    `links ${WITH_ROUTES} WHERE links.position > ? ORDER BY links.position ${limit}`,
  );
  const writtenWith = selectLinks(
    database,
    `links INDEXED BY links_by_write ${WITH_ROUTES}
     WHERE written_at = ? AND links.position > ? ORDER BY links.position ${limit}`,
  );
  const writtenAfter = selectLinks(
    database,
    `links ${WITH_ROUTES} WHERE written_at > ? ORDER BY written_at, links.position ${limit}`,
  );
  const anyLink = database.prepare('SELECT 1 FROM links LIMIT 1');

  function pageAfter(last: Stored | undefined, changedSince: number | null): Stored[] {
    const position = last?.position ?? Number.MIN_SAFE_INTEGER;
    if (changedSince === null) return after.all(position);
    const writtenAt = last?.link.writtenAt ?? changedSince;
    const page = writtenWith.all(writtenAt, position);
    return page.length > 0 ? page : writtenAfter.all(writtenAt);
  }

  const load = database.transaction((records: unknown[]) => {
    const { links, histories } = splitRecords(records);
    writes.put(links);
    for (const { historyOf, changes } of histories) {
      for (const change of changes) writes.addChange(historyOf, change);
    }
  });

  return {
    name: 'links',
    kind: 'changes',
    // A page at a time, because one long read would keep the server from emptying its write-ahead log.
    async *dump(changedSince) {
      let page = pageAfter(undefined, changedSince);
      while (page.length > 0) {
        yield* recordsOf(
          page.map(({ link }) => link),
          history,
        );
        page = pageAfter(page.at(-1), changedSince);
      }
    },
    load: async (records) => load.immediate(records),
    isEmpty: async () => anyLink.get() === undefined,
  };
}
