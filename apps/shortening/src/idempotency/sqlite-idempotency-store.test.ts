import { openDatabase } from '@shorthop/platform/sqlite';
import { describeIdempotencyStore } from './idempotency-store.contract';
import { sqliteIdempotencyStore } from './sqlite-idempotency-store';

const store = sqliteIdempotencyStore(openDatabase(':memory:'));
describeIdempotencyStore(() => store);
