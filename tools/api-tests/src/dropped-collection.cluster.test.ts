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
  for (const name of ['links', 'unsubscriptions', 'admin_actions', 'counters'])
    await db.collection(name).drop();
  for (const name of ['links', 'unsubscriptions'])
    await db.collection(name).insertOne({ _id: '/made-since' });
  await client.close();

  for (const args of [['backup', join(tmpdir(), 'never-written')], ['migrate']]) {
    const { code, stderr } = await shorthop.command(args);
    const named = /indexes: (.*?)\. /.exec(stderr)?.[1].split(', ').sort();
    expect([code, named]).toEqual([1, ['admin_actions', 'links', 'unsubscriptions']]);
  }
  const down = async () => (await supertest(shorthop.url).get('/api/health')).body.down;
  await eventually(async () => expect(await down()).toContain('mongodb-collections'));

  expect(await shorthop.command(['migrate', '--recreate'])).toMatchObject({ code: 0 });
  expect(await shorthop.command(['migrate'])).toMatchObject({ code: 0 });
}, 180_000);
