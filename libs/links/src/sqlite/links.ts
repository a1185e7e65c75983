import { batchCalls } from '@shorthop/platform';
import type { Change } from '@shorthop/contracts';
import type { Storage } from '@shorthop/platform';
import { reportingOutages } from '@shorthop/platform/sqlite';
import type { LinkId } from '../link-id';
import type { LinkStore } from '../link-store';
import { createLinkDataset } from './dataset';
import { BY_ID, selectLinks, WITH_ROUTES, type Selection } from './rows';
import { openLinksDatabase } from './schema';
import { prepareSearches } from './searches';
import { prepareWrites } from './writes';

export function openSqliteLinks(dataDir: string): Storage<LinkStore> {
  const database = openLinksDatabase(dataDir);
  database.pragma('secure_delete = ON');
  // A batch dirties a page of `routes` for each link, so fewer spills and checkpoints save much writing.
  database.pragma('cache_size = -49152');
  database.pragma('wal_autocheckpoint = 12000');
  const writes = prepareWrites(database);
  // Writes that arrive together share a transaction, and so one sync of the disk.
  const runAll = database.transaction((writes: (() => unknown)[]) => writes.map((write) => write()));
  const commit = batchCalls((writes: (() => unknown)[]) => runAll.immediate(writes), {
    maxSize: Infinity,
  }) as <Result>(write: () => Result) => Promise<Result>;
  const byId = selectLinks(database, BY_ID);
  const dueBy = (column: string): Selection =>
    selectLinks(database, `links ${WITH_ROUTES} WHERE ${column} <= ? ORDER BY ${column} LIMIT ?`);
  const due = { purgeAt: dueBy('purge_at'), remindAt: dueBy('remind_at'), recheckAt: dueBy('recheck_at') };
  const selectChanges = database
    .prepare<[LinkId, number, number], string>(
      'SELECT change FROM changes WHERE id = ? AND version < ? ORDER BY version DESC LIMIT ?',
    )
    .pluck();
  const history: LinkStore['history'] = async (id, before, limit) =>
    selectChanges.all(id, before, limit).map((change) => JSON.parse(change) as Change);

  const stores = reportingOutages<LinkStore>({
    ...prepareSearches(database),
    get: async (ids) => ids.map((id) => byId.one(id)?.link ?? null),
    insert: (links) => commit(() => writes.insert(links)),
    async replace(replacements) {
      const outcomes = await commit(() => replacements.map((replacement) => writes.replace(replacement)));
      // The write-ahead log still holds the pages as they were.
      if (replacements.some(({ link }) => link.purgedAt !== null))
        database.pragma('wal_checkpoint(TRUNCATE)');
      return outcomes;
    },
    history,
    findDue: async (task, now, limit) => due[task].all(now, limit).map(({ link }) => link),
  });
  return { stores, datasets: [createLinkDataset(database, writes, history)], close: () => database.close() };
}
