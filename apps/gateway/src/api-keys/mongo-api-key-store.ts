import {
  maxTimeMS,
  recordFinder,
  recordLookup,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { ApiKey, ApiKeyStore } from './api-key-store';

export const apiKeysCollection: MongoCollection = {
  name: 'api_keys',
  indexes: [
    { key: { keyHash: 1 }, unique: true },
    { key: { accountId: 1 } },
    { key: { workspaceId: 1 }, sparse: true },
  ],
};

export function createMongoApiKeyStore(mongo: Mongo): ApiKeyStore {
  const { db, guard } = mongo;
  const keys = db.collection<Keyed<ApiKey>>(apiKeysCollection.name);
  const find = recordFinder<ApiKey>(mongo, apiKeysCollection.name);

  return {
    async add(key) {
      await guard(() => keys.insertOne({ _id: key.id, ...key }, { maxTimeMS }));
    },
    findByHash: recordLookup<ApiKey>(mongo, apiKeysCollection.name, 'keyHash'),
    listOf: (accountId) => find({ accountId }, { sort: { createdAt: -1, _id: 1 } }),
    async remove(accountId, _id) {
      const { deletedCount } = await guard(() => keys.deleteOne({ _id, accountId }, { maxTimeMS }));
      return deletedCount > 0;
    },
    async removeAllOf(accountId) {
      await guard(() => keys.deleteMany({ accountId }, { maxTimeMS }));
    },
    async removeAllIn(workspaceId, accountId) {
      await guard(() => keys.deleteMany({ workspaceId, ...(accountId && { accountId }) }, { maxTimeMS }));
    },
    async recordUse(_id, lastUsedAt) {
      await guard(() => keys.updateOne({ _id }, { $set: { lastUsedAt } }, { maxTimeMS }));
    },
  };
}
