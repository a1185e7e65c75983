import {
  maxTimeMS,
  recordFinder,
  recordLookup,
  unlessDuplicate,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { Account } from './account';
import type { AccountStore } from './account-store';

/** Not sharded, so that an email can be unique. */
export const accountsCollection: MongoCollection = {
  name: 'accounts',
  indexes: [
    { key: { email: 1 }, unique: true },
    { key: { identity: 1 }, unique: true, partialFilterExpression: { identity: { $gt: '' } } },
    { key: { linksBehind: 1, _id: 1 }, partialFilterExpression: { linksBehind: true } },
  ],
};

export function createMongoAccountStore(mongo: Mongo): AccountStore {
  const { db, guard } = mongo;
  const accounts = db.collection<Keyed<Account>>(accountsCollection.name);
  const find = recordFinder<Account>(mongo, accountsCollection.name);

  return {
    async add(account) {
      const inserted = await unlessDuplicate(
        guard(() => accounts.insertOne({ _id: account.id, ...account }, { maxTimeMS })),
      );
      return inserted ? 'stored' : 'email_taken';
    },
    findById: recordLookup<Account>(mongo, accountsCollection.name, 'id'),
    findByEmail: async (email) => (await find({ email }))[0] ?? null,
    findByIdentity: async (identity) => (await find({ identity }))[0] ?? null,
    list: (afterEmail, limit) => find({ email: { $gt: afterEmail } }, { sort: { email: 1 }, limit }),
    async replace(account, revision) {
      const replaced = await unlessDuplicate(
        guard(() => accounts.replaceOne({ _id: account.id, revision }, account, { maxTimeMS })),
      );
      if (!replaced) return 'email_taken';
      return replaced.matchedCount > 0 ? 'stored' : 'stale';
    },
    listBehind: (afterId, limit) =>
      find({ linksBehind: true, _id: { $gt: afterId } }, { sort: { _id: 1 }, limit }),
    async markCaughtUp(_id, revision) {
      await guard(() =>
        accounts.updateOne({ _id, revision }, { $set: { linksBehind: false } }, { maxTimeMS }),
      );
    },
    async remove(_id) {
      await guard(() => accounts.deleteOne({ _id }, { maxTimeMS }));
    },
  };
}
