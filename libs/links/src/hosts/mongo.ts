import type { HostHistory } from '@shorthop/contracts';
import type { Storage } from '@shorthop/platform';
import {
  maxTimeMS,
  mongoDataset,
  recordFinder,
  unlessDuplicate,
  type Keyed,
  type Mongo,
  type MongoSchema,
} from '@shorthop/platform/mongo';
import { linksIn } from '../mongo/schema';
import { findDomains, HOST_HISTORY_ID, NO_HISTORY, type HostHistoryStore } from './host-history';

const NAME = 'host_history';

export const hostHistoryMongoSchema: MongoSchema = {
  name: NAME,
  version: 1,
  minCompatibleVersion: 1,
  collections: [{ name: NAME }],
};

export function openMongoHostHistory(mongo: Mongo): Storage<HostHistoryStore> {
  const collection = mongo.db.collection<Keyed<HostHistory>>(NAME);
  const find = recordFinder<HostHistory>(mongo, NAME);

  async function firstIdFrom(start: string): Promise<string | undefined> {
    const options = { projection: { _id: 1 }, sort: { _id: 1 }, maxTimeMS } as const;
    return (await mongo.guard(() => linksIn(mongo).findOne({ _id: { $gte: start } }, options)))?._id;
  }

  return {
    stores: {
      read: async () => (await find({ _id: HOST_HISTORY_ID }))[0] ?? NO_HISTORY,
      async write(history) {
        const previous = { _id: HOST_HISTORY_ID, revision: history.revision - 1 };
        const write = (): Promise<unknown> =>
          collection.replaceOne(previous, history, { upsert: true, maxTimeMS });
        return (await mongo.guard(() => unlessDuplicate(write()))) !== false;
      },
      domainsWithLinks: () => findDomains(firstIdFrom),
    },
    // Every start writes it, so it does not make the stores too full for a restore.
    datasets: [{ ...mongoDataset(mongo, NAME), isEmpty: async () => true }],
    close: () => undefined,
  };
}
