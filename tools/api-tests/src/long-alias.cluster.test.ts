import { aliasId } from '@shorthop/links';
import { createMongoClient } from '@shorthop/platform/mongo';
import { eventually, startShorthop } from '@shorthop/testing';

/** The first release accepted this alias, whose folded form has 1,204 characters. */
const alias = `menu${'\u0f77'.repeat(400)}`;
let shorthop, mongo;
afterAll(() => Promise.all([mongo?.client.close(), shorthop.stop()]));

test("a stored alias that folds very long counts its clicks, and loses nobody else's", async () => {
  shorthop = await startShorthop({ mode: 'cluster' });
  const owner = await shorthop.account();
  await owner.post('/links', { long_url: 'https://example.com/', alias: 'plain' }).expect(201);
  mongo = createMongoClient(shorthop.settings.MONGO_URL);
  const links = mongo.db.collection('links');
  const { lastChange, ...plain } = await links.findOne({ _id: aliasId('', 'plain') });
  await links.insertOne({ ...plain, _id: aliasId('', alias), code: alias });

  // Visited together, so that their clicks share a message.
  const codes = ['plain', encodeURIComponent(alias)];
  await Promise.all([...codes, ...codes].map((code) => shorthop.visit(`/${code}`).expect(302)));
  const clicksOf = async (code) => (await owner.get(`/links/${code}`).expect(200)).body.clicks;
  await eventually(async () => expect(await Promise.all(codes.map(clicksOf))).toEqual([2, 2]), 15_000);
}, 120_000);
