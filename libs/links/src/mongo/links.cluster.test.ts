import { useMongo } from '@shorthop/testing';
import { aLink, edit, linkStoreContract, purge } from '../link-store.contract';
import { createMongoRouteStore, linkMongoSchemas, openMongoLinks } from '../mongo';

const freshMongo = useMongo(linkMongoSchemas);

async function open() {
  const mongo = await freshMongo();
  const { stores, datasets } = openMongoLinks(mongo);
  return { store: stores, routes: createMongoRouteStore(mongo), dataset: datasets[0], db: mongo.db };
}

linkStoreContract(open);

test('a purge erases archived events, and the next round one that arrived late', async () => {
  const { store, db } = await open();
  const changes = db.collection('link_changes');
  const link = aLink({ ownerId: 'owner', longUrl: 'https://secret.example/', title: 'secret' });
  const first = edit(link);
  const second = edit(first.link);
  await store.insert([link]);
  for (const next of [first, second]) await store.replace([next]);
  const archived = await changes.find().toArray();
  expect(archived).toHaveLength(2);

  const tombstone = purge(second.link);
  await store.replace([tombstone]);
  expect(await changes.countDocuments()).toBe(0);
  expect(JSON.stringify(await db.collection('links').find().toArray())).not.toContain('secret');

  await changes.insertMany(archived);
  await store.findDue('purgeAt', tombstone.link.writtenAt + 3_600_000, 1);
  expect(await changes.countDocuments()).toBe(0);
});
