import { useMongo } from '@shorthop/testing';
import { describeIdempotencyStore } from './idempotency-store.contract';
import { idempotencyMongoSchema, mongoIdempotencyStore } from './mongo-idempotency-store';

const freshMongo = useMongo([idempotencyMongoSchema]);
let store;

beforeAll(async () => {
  store = mongoIdempotencyStore(await freshMongo());
});

describeIdempotencyStore(() => store);
