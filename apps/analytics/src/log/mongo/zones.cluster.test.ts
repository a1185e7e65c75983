import { readFileSync } from 'node:fs';
import { createSite, startShardedMongo, until } from '@shorthop/cluster';
import { DAY_MS } from '@shorthop/platform';
import { connectMongo, createMongoClient, migrateMongo } from '@shorthop/platform/mongo';
import { parseAllDocuments } from 'yaml';
import { mongoSchemas, openMongoStorage } from '../../mongo';
import { figuresOf, MIDNIGHT, newLink, newProducer } from '../sample-clicks.contract';

// Zones are the whole cluster's, so this has servers of its own.
const site = createSite();
const closers = [];
let servers, root;

const urlOf = (user) => `${servers.url.replace('//', `//${user}:secret@`)}?authSource=admin`;

async function openAs(user, roles) {
  await root.db('admin').command({ createUser: user, pwd: 'secret', roles });
  const patient = createMongoClient(urlOf(user));
  await migrateMongo(patient, mongoSchemas).finally(() => patient.client.close());
  const mongo = connectMongo({ url: urlOf(user), schemas: mongoSchemas });
  closers.push(() => mongo.close());
  return openMongoStorage(mongo, 31).stores.clicks;
}

async function shardsOf(name) {
  const { uuid } = await root
    .db('config')
    .collection('collections')
    .findOne({ _id: `shorthop.${name}` });
  return root.db('config').collection('chunks').distinct('shard', { uuid });
}

beforeAll(async () => {
  servers = await startShardedMongo(site, { withUsers: true });
  await servers.router.command({ createUser: 'root', pwd: 'secret', roles: ['root'] });
  root = createMongoClient(urlOf('root')).client;
  closers.push(() => root.close());
});
afterAll(async () => {
  await Promise.all(closers.map((close) => close()));
  await site.close();
});

test("with the production overlay's rights, an old month moves to the cold zone while clicks arrive", async () => {
  const { spec } = parseAllDocuments(readFileSync('k8s/overlays/production/mongo.yaml', 'utf8'))[0].toJS();
  for (const { role, privileges } of spec.roles)
    await root.db('admin').command({ createRole: role, privileges, roles: [] });
  const store = await openAs(
    'shorthop',
    spec.users[0].roles.map(({ name, db }) => ({ role: name, db })),
  );

  const [produce, owner, links] = [newProducer(), 'ada', Array.from({ length: 40 }, () => newLink())];
  const batches = [];
  /** New clicks for both months, and a resend. */
  async function click() {
    for (const at of [MIDNIGHT - DAY_MS, MIDNIGHT])
      batches.push(
        produce(
          at,
          links.map((link) => ({ link, owner })),
        ),
      );
    await until(() => store.append([batches[0], ...batches.slice(-2)]));
    expect((await until(() => figuresOf(store, { workspaceId: owner }))).clicks).toBe(
      batches.length * links.length,
    );
  }
  await click();
  expect(await shardsOf('clicks_2025_01')).toEqual(['shard1', 'shard2']);

  await root.db('admin').command({ addShardToZone: 'shard1', zone: 'hot' });
  await root.db('admin').command({ addShardToZone: 'shard2', zone: 'cold' });
  const zonesOf = async () => {
    const ranges = await root.db('config').collection('tags').find().toArray();
    return Object.fromEntries(ranges.map(({ ns, tag }) => [ns.replace('shorthop.', ''), tag]));
  };
  const allHot = { click_links: 'hot', click_summaries: 'hot', clicks_2025_01: 'hot', clicks_2025_02: 'hot' };
  await root.db('admin').command({ balancerStop: 1 });
  await store.maintain(MIDNIGHT + 30 * DAY_MS);
  expect(await zonesOf()).toEqual(allHot);
  await store.maintain(MIDNIGHT + 31 * DAY_MS);
  expect(await zonesOf()).toEqual({ ...allHot, clicks_2025_01: 'cold' });
  await root.db('admin').command({ balancerStart: 1 });

  const placed = async () => String(await Promise.all(['clicks_2025_01', 'clicks_2025_02'].map(shardsOf)));
  while ((await placed()) !== 'shard2,shard1') await click();
  await click();
  expect(await store.totals(links)).toEqual(links.map(() => batches.length));

  await store.append([produce(Date.UTC(2025, 2, 4), [{ link: links[0] }])]);
  expect(await shardsOf('clicks_2025_03')).toEqual(['shard1']);
});

test.each([
  ['see', [], 3],
  ['change', [{ role: 'read', db: 'config' }], 4],
])(
  'a user who may shard, but not %s the zones, still counts clicks in a new month',
  async (user, more, month) => {
    const privileges = [{ resource: { db: 'shorthop', collection: '' }, actions: ['enableSharding'] }];
    await root.db('admin').command({ createRole: user, privileges, roles: more });
    const store = await openAs(user, [{ role: 'readWrite', db: 'shorthop' }, user]);
    const link = newLink();
    await store.append([newProducer()(Date.UTC(2025, month, 1), [{ link }])]);
    await store.maintain(Date.UTC(2025, month, 2));
    expect(await store.totals([link])).toEqual([1]);
  },
);
