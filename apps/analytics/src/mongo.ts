import type { Storage } from '@shorthop/platform';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import type { AnalyticsStores } from './counts/count-store';
import { clicksSchema, openCollections } from './counts/mongo/collections';
import { createMongoCountStore } from './counts/mongo/mongo-count-store';
import { createMongoDataset } from './counts/mongo/mongo-dataset';

export const mongoSchemas: MongoSchema[] = [clicksSchema];

export function openMongoStorage(mongo: Mongo): Storage<AnalyticsStores> {
  const collections = openCollections(mongo);
  return {
    stores: { counts: createMongoCountStore(collections) },
    datasets: [createMongoDataset(collections)],
    close: () => undefined,
  };
}
