import {
  recordFinder,
  unlessDuplicate,
  type Keyed,
  type Mongo,
  type MongoSchema,
} from '@shorthop/platform/mongo';
import type { Owner, OwnerStore } from './owner-store';

export const ownerMongoSchema: MongoSchema = {
  name: 'owners',
  version: 1,
  minCompatibleVersion: 1,
  collections: [{ name: 'owners', indexes: [{ key: { 'sweep.dueAt': 1 }, sparse: true }] }],
};

export function mongoOwnerStore(mongo: Mongo): OwnerStore {
  const owners = mongo.db.collection<Keyed<Owner>>('owners');
  const find = recordFinder<Owner>(mongo, 'owners');

  return {
    get: (ids) => find({ _id: { $in: ids } }),
    async save(owner) {
      const before = { _id: owner.id, version: owner.version - 1 };
      const result = await unlessDuplicate(
        mongo.guard(() => owners.replaceOne(before, owner, { upsert: owner.version === 1 })),
      );
      return result !== false && result.matchedCount + result.upsertedCount === 1;
    },
    async findDue(now) {
      const [owner] = await find({ 'sweep.dueAt': { $lte: now } }, { sort: { 'sweep.dueAt': 1 }, limit: 1 });
      return owner ?? null;
    },
  };
}
