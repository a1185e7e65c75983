import { createSite, startRedis, until } from '@shorthop/cluster';
import { describeLinkCache, manyIds, useCacheRig } from './cache.contract';

const site = createSite();
const rigOn = useCacheRig();
let server;
const startRig = () => rigOn({ urls: [server.url] });

beforeAll(async () => (server = await startRedis(site)));
afterAll(() => site.close());

describeLinkCache(startRig);

test('after FLUSHALL a fill that was under way is not cached, and the cache fills again', async () => {
  const rig = await startRig();
  rig.store.repairing = false;
  rig.store.write('/a', 'old');
  rig.store.afterRead = async () => {
    rig.store.afterRead = async () => undefined;
    await server.command('FLUSHALL');
    rig.store.write('/a', 'new');
  };
  expect(await rig.read(['/a'])).toEqual(['old']);
  expect(await rig.cached(['/a'])).toEqual([undefined]);
  await rig.untilCached(['/a'], 'new');
});

test('entries whose marker was evicted do not count', async () => {
  const rig = await startRig();
  rig.store.repairing = false;
  await rig.write(['/a'], 'old');
  await rig.untilCached(['/a'], 'old');
  await server.command('DEL', ...(await server.command('KEYS', '*links:{*}')));
  rig.store.write('/a', 'new');
  expect(await rig.cached(['/a'])).toEqual([undefined]);
  expect(await rig.read(['/a'])).toEqual(['new']);
});

/** Edits cached links after `mark`, long enough ago for the repair loop to have moved on, then calls `rollBack`. */
async function expectHealingAfter(rig, mark, rollBack) {
  await rig.write(manyIds, 'old');
  await rig.untilCached(manyIds, 'old');
  await rig.skip(60_000);
  await mark();
  await rig.write(manyIds, 'new');
  await rig.untilCached(manyIds, 'new');
  await rig.skip(60_000);

  rig.store.repairing = false;
  await rollBack();
  await until(async () => expect(await rig.cached(manyIds)).toContain('old'));
  rig.store.repairing = true;
  await rig.skip(0);
  expect(await rig.read(manyIds)).not.toContain('old');
}

test('one round of repair heals a restart from an old snapshot', async () => {
  await expectHealingAfter(
    await startRig(),
    () => server.command('SAVE'),
    () => server.kill().then(server.start),
  );
});

test('one round of repair heals the promotion of a lagging replica', async () => {
  const replica = await startRedis(site, { replicaOf: server });
  const offsetOf = async (node) => Number(/master_repl_offset:(\d+)/.exec(await node.command('INFO'))[1]);
  await expectHealingAfter(
    await startRig(),
    async () => {
      const written = await offsetOf(server);
      await until(async () => expect(await offsetOf(replica)).toBeGreaterThanOrEqual(written));
      await replica.command('REPLICAOF', 'NO', 'ONE');
    },
    async () => {
      // The replica takes over the primary's address, as it would behind a service name.
      await server.kill();
      await replica.command('CONFIG', 'SET', 'port', server.port);
    },
  );
  await replica.kill();
  await server.start();
});

test('a Redis that comes back with old entries is repaired before a visit reads it', async () => {
  const rig = await startRig();
  await rig.write(['/a'], 'old');
  await rig.untilCached(['/a'], 'old');
  await server.command('SAVE');
  await server.kill();
  await rig.write(['/a'], 'new');
  expect(await rig.cached(['/a'])).toEqual([undefined]);

  const seenDuringRepair = [];
  const { writtenSince } = rig.store;
  rig.store.writtenSince = async (...range) => {
    seenDuringRepair.push(...(await rig.cached(['/a'])));
    return writtenSince(...range);
  };
  await server.start();
  await rig.untilCached(['/a'], 'new');
  expect(seenDuringRepair).toContain(undefined);
  expect(seenDuringRepair).not.toContain('old');
});

test.each([
  ['killed', () => server.kill(), () => server.start()],
  ['frozen', () => server.freeze(), () => server.thaw()],
])(
  'while Redis is %s the store answers and a write says so; then the cache heals',
  async (_, fail, recover) => {
    const rig = await startRig();
    await rig.write(['/a'], 'old');
    await rig.untilCached(['/a'], 'old');
    await server.command('SAVE');

    await fail();
    expect(await rig.write(['/a'], 'new')).toBe(false);
    expect(await rig.cached(['/a'])).toEqual([undefined]);
    expect(await rig.read(['/a', '/nothing'])).toEqual(['new', null]);

    await recover();
    await rig.untilCached(['/a'], 'new');
  },
);
