import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { createMongoClient } from '@shorthop/platform/mongo';
import { eventually, startShorthop } from '@shorthop/testing';
import supertest from 'supertest';

let shorthop;
afterAll(() => shorthop.stop());

test('a dropped collection shows in the health and stops commands, even once an insert has made it again', async () => {
  shorthop = await startShorthop({ mode: 'cluster' });
  const { client, db } = createMongoClient(shorthop.settings.MONGO_URL);
  for (const name of ['links', 'unsubscriptions', 'counters']) await db.collection(name).drop();
  await db.collection('links').insertOne({ _id: '/made-since' });
  await client.close();

  for (const args of [['backup', join(tmpdir(), 'never-written')], ['migrate']]) {
    const { code, stderr } = await shorthop.command(args);
    expect([code, stderr]).toEqual([1, expect.stringContaining(': links, unsubscriptions. ')]);
  }
  const down = async () => (await supertest(shorthop.url).get('/api/health')).body.down;
  await eventually(async () => expect(await down()).toContain('mongodb-collections'));

  expect(await shorthop.command(['migrate', '--recreate'])).toMatchObject({ code: 0 });
  expect(await shorthop.command(['migrate'])).toMatchObject({ code: 0 });
}, 180_000);
