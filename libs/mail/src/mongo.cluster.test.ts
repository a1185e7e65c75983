import type { Mongo } from '@shorthop/platform/mongo';
import { useMongo } from '@shorthop/testing';
import { openMongoOutbox, outboxMongoSchemas } from './mongo';
import { describeOutboxStore } from './outbox-store.contract';

const freshMongo = useMongo(outboxMongoSchemas);
let mongo: Mongo;

beforeAll(async () => {
  mongo = await freshMongo();
});

describeOutboxStore((sender) => openMongoOutbox(mongo, sender).stores);

it('keeps neither the address nor the text of a finished mail', async () => {
  const outbox = openMongoOutbox(mongo, 'gateway').stores;
  const stored = async () => JSON.stringify(await mongo.db.collection('outbox').find().toArray());
  const mail = { to: 'private@example.com', subject: 'Hello', text: 'private token' };
  await outbox.add({ id: 'erased', mail, queuedAt: 1, expiresAt: 2 }, { key: 'erased', limit: 1 });
  expect(await stored()).toContain('private');

  await outbox.finish('erased');
  expect(await stored()).not.toContain('private');
});
