import { createSite, startRedisCluster, takeOver, until } from '@shorthop/cluster';
import { describeLinkCache, manyIds, useCacheRig } from './cache.contract';

const site = createSite();
const rigOn = useCacheRig();
let cluster;
const startRig = () => rigOn({ urls: cluster.urls, cluster: true });

beforeAll(async () => (cluster = await startRedisCluster(site)));
afterAll(() => site.close());

describeLinkCache(startRig);

test('a shard that fails over to a lagging replica is healed, and the others keep their entries', async () => {
  const { primary, replica } = cluster.shards[0];
  const offsetOf = async (node) => Number(/master_repl_offset:(\d+)/.exec(await node.command('INFO'))[1]);
  const rig = await startRig();
  const untouched = manyIds.map((id) => `${id}-untouched`);
  await rig.write([...manyIds, ...untouched], 'old');
  await rig.untilCached([...manyIds, ...untouched], 'old');
  await rig.skip(60_000);

  const written = await offsetOf(primary);
  await until(async () => expect(await offsetOf(replica)).toBeGreaterThanOrEqual(written));
  // A wrong password keeps the replica from catching up again.
  await replica.command('CONFIG', 'SET', 'masteruser', 'nobody', 'masterauth', 'wrong');
  await primary.command('CLIENT', 'KILL', 'TYPE', 'replica');
  await rig.write(manyIds, 'new');
  await rig.untilCached(manyIds, 'new');
  await rig.skip(60_000);

  rig.store.repairing = false;
  await primary.kill();
  await takeOver(replica);
  await until(async () => expect(await rig.cached(manyIds)).toContain('old'));
  rig.store.repairing = true;
  await rig.untilCached(manyIds, 'new');
  await until(async () => expect(new Set(await rig.cached(untouched))).toEqual(new Set(['old'])));
});

test('while a shard is frozen its links come from the store, and the cache heals after it', async () => {
  const { primary } = cluster.shards[1];
  const rig = await startRig();
  await rig.write(manyIds, 'old');
  await rig.untilCached(manyIds, 'old');

  primary.freeze();
  expect(await rig.write(manyIds, 'new')).toBe(false);
  await until(async () => expect(new Set(await rig.read(manyIds))).toEqual(new Set(['new'])));
  primary.thaw();
  await rig.untilCached(manyIds, 'new');
});
