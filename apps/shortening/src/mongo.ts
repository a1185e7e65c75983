import { linkMongoSchemas, openMongoLinks } from '@shorthop/links/mongo';
import { openMongoOutbox, outboxMongoSchemas } from '@shorthop/mail/mongo';
import type { Storage } from '@shorthop/platform';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import { idempotencyMongoSchema, mongoIdempotencyStore } from './idempotency/mongo-idempotency-store';
import type { ShorteningStores } from './stores';

export const mongoSchemas: MongoSchema[] = [
  ...linkMongoSchemas,
  ...outboxMongoSchemas,
  idempotencyMongoSchema,
];

export function openMongoStorage(mongo: Mongo): Storage<ShorteningStores> {
  const links = openMongoLinks(mongo);
  const outbox = openMongoOutbox(mongo, 'shortening');
  return {
    stores: { links: links.stores, outbox: outbox.stores, idempotency: mongoIdempotencyStore(mongo) },
    datasets: links.datasets,
    close: () => undefined,
  };
}
