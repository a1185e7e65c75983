import {
  maxTimeMS,
  recordFinder,
  removeExpiredFrom,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { MailedToken, MailedTokenStore } from './mailed-token-store';

export const mailedTokensCollection: MongoCollection = {
  name: 'mailed_tokens',
  indexes: [{ key: { expiresAt: 1 } }],
};

export function createMongoMailedTokenStore(mongo: Mongo): MailedTokenStore {
  const { db, guard } = mongo;
  const tokens = db.collection<Keyed<MailedToken>>(mailedTokensCollection.name);
  const find = recordFinder<MailedToken>(mongo, mailedTokensCollection.name);

  return {
    async add(token) {
      await guard(() => tokens.insertOne({ _id: token.hash, ...token }, { maxTimeMS }));
    },
    find: async (_id) => (await find({ _id }))[0] ?? null,
    async remove(_id) {
      const { deletedCount } = await guard(() => tokens.deleteOne({ _id }, { maxTimeMS }));
      return deletedCount > 0;
    },
    removeExpired: (now) => removeExpiredFrom(mongo, mailedTokensCollection.name, now),
  };
}
