import { createSite, startRedisCluster, startReplicaSet, takeOver, until } from '@shorthop/cluster';
import { dropTopic, prepareCluster } from '@shorthop/testing';
import { signUp } from './support/client';
import { countingError } from './support/counting';
import { defineFleet, startAll } from './support/fleet';
import { failures, staleVisits, statusesOf } from './support/history';
import { untilAllWell } from './support/observations';
import { abandonTraffic, cachedLinks, startTraffic, times } from './support/traffic';

const site = createSite();
let mongo, redis, stores, fleet, client;

beforeAll(async () => {
  [mongo, redis] = await Promise.all([startReplicaSet(site, { failPoints: true }), startRedisCluster(site)]);
  const own = {
    SHORTHOP_MONGO_URL: mongo.url,
    SHORTHOP_REDIS_URL: redis.urls.join(),
    SHORTHOP_REDIS_CLUSTER: 'on',
  };
  stores = await prepareCluster({ ...process.env, ...own, SHORTHOP_REDIS_CA: undefined });
  fleet = await defineFleet(site, stores.settings);
});
beforeEach(async () => {
  await startAll(fleet);
  client = await signUp(fleet.gateway);
});
afterEach(() => {
  abandonTraffic();
  expect(fleet.newErrors()).toEqual([]);
});
afterAll(async () => {
  await site.close();
  await dropTopic({ ...process.env, SHORTHOP_KAFKA_TOPIC: stores.settings.KAFKA_TOPIC });
});

test('a click whose write times out, and is then rolled back, is counted once', async () => {
  const [code] = await cachedLinks(client, 1);
  await until(async () => expect((await client.api('GET', '/stats')).body.clicks).toBe(1));
  const primary = await mongo.primary();
  const secondaries = mongo.nodes.filter((node) => node !== primary);
  const stopReplication = (mode) =>
    Promise.all(secondaries.map((node) => node.command({ configureFailPoint: 'stopReplProducer', mode })));

  await stopReplication('alwaysOn');
  try {
    expect((await client.visit(code)).status).toBe(302);
    // The second try finds its row there already, which must not pass for having been stored safely.
    await until(async () => {
      const { inprog } = await primary.command({ currentOp: 1, 'command.insert': /^clicks_/ });
      expect(inprog.length).toBeGreaterThanOrEqual(2);
    });
    await primary.kill();
  } finally {
    await stopReplication('off');
  }
  await mongo.primary();
  await primary.start();
  await until(() => expect(primary.output()).toContain('Rollback complete'));
  await fleet.untilHealthy();
  expect(await countingError(client)).toBe(0);
});

test('killing the primary of a replica set loses no acknowledged link', async () => {
  const codes = await cachedLinks(client, 2);
  const traffic = await startTraffic(client);
  const acknowledged = [];
  let goal = 1000;
  const creating = times(8, async () => {
    while (acknowledged.length < goal) {
      await until(async () => {
        const create = await client.create();
        expect([201, 202]).toContain(create.status);
        acknowledged.push(create);
      });
    }
  });
  await until(() => expect(acknowledged.length).toBeGreaterThan(50));
  const primary = await mongo.primary();
  await primary.kill();
  goal = acknowledged.length + 50;
  await creating;
  expect(await mongo.primary()).not.toBe(primary);
  await fleet.untilHealthy();
  await untilAllWell(client, codes);
  await traffic.stop();

  for (const { code, state } of acknowledged) {
    expect((await client.api('GET', `/links/${code}`)).body.long_url).toBe(state);
  }
  expect(staleVisits(client.history)).toEqual([]);
  expect(await countingError(client)).toBe(0);
});

test.each([
  ['killed', 0, (primary) => primary.kill()],
  ['frozen', 1, (primary) => primary.freeze()],
])(
  'Redis Cluster heals when a %s shard fails over to a replica that missed writes',
  async (_, shard, fail) => {
    const { primary, replica } = redis.shards[shard];
    const codes = await cachedLinks(client, 24);
    const traffic = await startTraffic(client);
    // With a wrong password the replica cannot come back for what it misses from here on.
    await replica.command('CONFIG', 'SET', 'masterauth', 'wrong');
    await primary.command('CLIENT', 'KILL', 'TYPE', 'replica');
    await Promise.all(codes.map((code) => client.edit(code)));

    await client.duringCacheTrouble(async () => {
      await fail(primary);
      await traffic.progress(100);
      await takeOver(replica);
      await fleet.untilHealthy();
    });
    expect(statusesOf(await Promise.all(codes.map((code) => client.visit(code))))).toEqual([302]);
    await untilAllWell(client, codes);
    await traffic.stop();
    await primary.kill();
    expect(failures([...client.history.visits, ...client.history.writes])).toEqual([]);
    expect(staleVisits(client.history)).toEqual([]);
    expect(await countingError(client)).toBe(0);
  },
);
