import type { Storage } from '@shorthop/platform';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import { createMongoCounterStore } from './counters/mongo-counter-store';
import type { KeygenStores } from './keygen';

export const mongoSchemas: MongoSchema[] = [
  {
    name: 'counters',
    version: 1,
    minCompatibleVersion: 1,
    collections: [{ name: 'counters', mayBeDropped: true }],
  },
];

export function openMongoStorage(mongo: Mongo): Storage<KeygenStores> {
  return { stores: { counters: createMongoCounterStore(mongo) }, datasets: [], close: () => undefined };
}
