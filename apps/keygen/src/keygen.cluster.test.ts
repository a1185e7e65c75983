import { useMongo } from '@shorthop/testing';
import { keygenContract } from './keygen.contract';
import { mongoSchemas, openMongoStorage } from './mongo';

const freshMongo = useMongo(mongoSchemas);

keygenContract(async () => {
  const mongo = await freshMongo();
  return () => openMongoStorage(mongo).stores;
});
