import type { Mongo } from '@shorthop/platform/mongo';
import { useMongo } from '@shorthop/testing';
import { mongoSchemas, openMongoStorage } from './mongo';
import { describeShorteningStores } from './stores.contract';

const freshMongo = useMongo(mongoSchemas);
const databases: Mongo[] = [];
let inUse = 0;

beforeEach(() => {
  inUse = 0;
});

// Sharding a new database takes seconds, so each test empties those of the one before.
describeShorteningStores(async () => {
  const mongo = (databases[inUse++] ??= await freshMongo());
  const names = mongoSchemas.flatMap(({ collections }) => collections.map(({ name }) => name));
  await Promise.all(names.map((name) => mongo.db.collection(name).deleteMany()));
  return openMongoStorage(mongo);
});
