import { useMongo } from '@shorthop/testing';
import { describeIdempotencyStore } from './idempotency-store.contract';
import { idempotencyMongoSchema, mongoIdempotencyStore } from './mongo-idempotency-store';

const mongo = useMongo([idempotencyMongoSchema]);
describeIdempotencyStore(() => mongoIdempotencyStore(mongo()));
