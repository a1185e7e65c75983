import {
  maxTimeMS,
  removeExpiredFrom,
  unlessDuplicate,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { SolutionStore } from './solution-store';

export const solutionsCollection: MongoCollection = {
  name: 'spent_solutions',
  indexes: [{ key: { expiresAt: 1 } }],
};

export function createMongoSolutionStore(mongo: Mongo): SolutionStore {
  const solutions = mongo.db.collection<Keyed<{ expiresAt: number }>>(solutionsCollection.name);

  return {
    async spend(_id, expiresAt) {
      return (
        (await unlessDuplicate(mongo.guard(() => solutions.insertOne({ _id, expiresAt }, { maxTimeMS })))) !==
        false
      );
    },
    removeExpired: (now) => removeExpiredFrom(mongo, solutionsCollection.name, now),
  };
}
