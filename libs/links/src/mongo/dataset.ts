import { MINUTE_MS, type Dataset } from '@shorthop/platform';
import { maxTimeMS, type Mongo } from '@shorthop/platform/mongo';
import type { Link } from '../link';
import { DUMP_PAGE_SIZE, recordsOf, splitRecords } from '../link-dataset';
import { documentOf } from './documents';
import type { MongoHistory } from './history';
import { findLinks } from './reads';
import { linksIn } from './schema';
import { insertLinks } from './writes';

export function createLinkDataset(mongo: Mongo, history: MongoHistory): Dataset {
  const limit = DUMP_PAGE_SIZE;

  async function pageAfter(last: Link | undefined, changedSince: number | null): Promise<Link[]> {
    const laterIds = { _id: { $gt: last?.id ?? '' } };
    if (changedSince === null) return findLinks(mongo, laterIds, { sort: { _id: 1 }, limit });
    const writtenAt = last?.writtenAt ?? changedSince;
    const order = { writtenAt: 1, _id: 1 } as const;
    const options = { sort: order, hint: order, limit };
    const page = await findLinks(mongo, { writtenAt, ...laterIds }, options);
    return page.length > 0 ? page : findLinks(mongo, { writtenAt: { $gt: writtenAt } }, options);
  }

  async function overwrite(links: Link[]): Promise<void> {
    if (links.length === 0) return;
    const writes = links.map((link) => ({
      replaceOne: { filter: { _id: link.id }, replacement: documentOf(link) },
    }));
    await mongo.guard(() => linksIn(mongo).bulkWrite(writes, { ordered: false }), MINUTE_MS);
    await history.erase(links.filter(({ purgedAt }) => purgedAt !== null).map(({ id }) => id));
  }

  return {
    name: 'links',
    kind: 'changes',
    async *dump(changedSince) {
      let page = await pageAfter(undefined, changedSince);
      while (page.length > 0) {
        yield* recordsOf(page, history.read);
        page = await pageAfter(page.at(-1), changedSince);
      }
    },
    async load(records) {
      const { links, histories } = splitRecords(records);
      await overwrite(await insertLinks(mongo, links));
      const entries = histories.flatMap(({ historyOf, changes }) =>
        changes.map((change) => ({ linkId: historyOf, change })),
      );
      for (let start = 0; start < entries.length; start += limit)
        await history.archive(entries.slice(start, start + limit));
    },
    isEmpty: async () => (await mongo.guard(() => linksIn(mongo).findOne({}, { maxTimeMS }))) === null,
  };
}
