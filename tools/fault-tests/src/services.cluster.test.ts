import { createSite, together, until } from '@shorthop/cluster';
import { createMongoClient } from '@shorthop/platform/mongo';
import { prepareCluster } from '@shorthop/testing';
import { signUp } from './support/client';
import { countingError } from './support/counting';
import { defineFleet, startAll } from './support/fleet';
import { failures, redirectsServed, staleVisits, statusesOf } from './support/history';
import { defineOutsideServices } from './support/outside-services';
import { ALL_WELL, faults, observe, untilAllWell } from './support/observations';
import { abandonTraffic, cachedLinks, startTraffic, times, VISITORS } from './support/traffic';

const site = createSite();
let stores, fleet, client;

beforeAll(async () => {
  stores = await prepareCluster();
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
  await stores?.drop();
});

test('no visit that starts after an acknowledged create, edit or delete sees the old state', async () => {
  const traffic = await startTraffic(client);
  await traffic.progress(500, 50);
  await traffic.stop();
  expect(statusesOf(client.history.visits)).toEqual([302, 404, 410]);
  expect(failures(client.history.writes)).toEqual([]);
  expect(staleVisits(client.history)).toEqual([]);
  expect(await countingError(client)).toBe(0);
});

test('a service refuses a call that is unsigned or has made-up identity headers', async () => {
  const admin = {
    kind: 'account',
    id: 'x',
    role: 'admin',
    plan: 'premium',
    email: 'a@b.c',
    emailVerified: true,
  };
  const madeUp = {
    'x-shorthop-caller': Buffer.from(JSON.stringify(admin)).toString('base64url'),
    'x-shorthop-signature': `${Date.now()}.${'A'.repeat(43)}`,
    'x-user-id': 'x',
  };
  const calls = [
    [fleet.shortening, '/api/v1/links', { long_url: 'https://example.com/' }],
    [fleet.shortening, '/api/internal/shortening/updateOwner', {}],
    [fleet.redirect, '/api/internal/redirect/resolve', { visits: [], deadlineAt: 0 }],
    [fleet.keygen, '/api/internal/keygen/lease', { length: 8, count: 1 }],
    [fleet.analytics, '/api/internal/analytics/totals', { linkIds: [] }],
  ];
  for (const headers of [{}, madeUp]) {
    for (const [[{ url }], path, body] of calls) {
      const answer = await fetch(url + path, { method: 'POST', headers, body: JSON.stringify(body) });
      expect([path, answer.status, (await answer.json()).code]).toEqual([path, 401, 'unauthorized']);
    }
  }
  expect((await fetch(`${fleet.gateway[0].url}/api/v1/links`, { headers: madeUp })).status).toBe(401);
});

test('a rolling restart of every role under load fails no request and loses no click', async () => {
  const traffic = await startTraffic(client);
  for (const instance of fleet.all) {
    // A balancer stops sending to a gateway first. The services behind the gateways get no such notice.
    const isGateway = client.gateways.includes(instance.url);
    if (isGateway) {
      client.gateways = client.gateways.filter((url) => url !== instance.url);
      await traffic.progress();
    }
    expect(await instance.terminate()).toBe(0);
    await instance.start();
    if (isGateway) client.gateways.push(instance.url);
  }
  await traffic.progress();
  await traffic.stop();
  expect(failures([...client.history.visits, ...client.history.writes])).toEqual([]);
  expect(staleVisits(client.history)).toEqual([]);
  expect(await countingError(client)).toBe(0);
});

describe.each(faults)('$name', (fault) => {
  /** Runs `during` with the part down and traffic going on, then checks that everything has recovered. */
  async function withDown(instances, during) {
    const codes = await cachedLinks(client, 4);
    const traffic = await startTraffic(client);
    const signalledAt = performance.now();
    await fault.begin(together(instances));
    const downAt = performance.now();
    await during(codes);
    await fault.end(together(instances));
    await fleet.untilHealthy();
    await untilAllWell(client, codes);
    await traffic.stop();
    expect(staleVisits(client.history)).toEqual([]);
    return { signalledAt, downAt };
  }

  const untilNamedDown = (instance, name) => until(async () => expect(await instance.down()).toContain(name));

  test('one gateway: the other does everything', async () => {
    const { downAt } = await withDown([fleet.gateway[0]], async (codes) => {
      client.gateways = [fleet.gateway[1].url];
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      client.gateways = fleet.gateway.map(({ url }) => url);
    });
    const cutOff = failures(client.history.visits).filter(({ startedAt }) => startedAt < downAt);
    const underWay = client.history.visits.filter(
      ({ startedAt, endedAt }) => startedAt < downAt && endedAt > downAt,
    );
    expect(await countingError(client)).toBeLessThanOrEqual(cutOff.length + underWay.length);
  });

  test('one redirect: no visit fails, and at most its last half second goes uncounted', async () => {
    const { signalledAt, downAt } = await withDown([fleet.redirect[0]], async (codes) => {
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      expect(await observe(client, codes)).toEqual(ALL_WELL);
    });
    expect(failures([...client.history.visits, ...client.history.writes])).toEqual([]);
    const lastHalfSecond = redirectsServed(client.history).filter(
      ({ endedAt }) => endedAt > signalledAt - 500 && endedAt < downAt + 100,
    );
    // A freeze can cost only the one batch that was being answered. Neither fault counts a visit twice.
    const error = await countingError(client, fault.name === 'killed' ? lastHalfSecond.length : VISITORS + 2);
    expect(error).toBeLessThanOrEqual(0);
  });

  test('one shortening: no write that starts afterwards fails', async () => {
    const { downAt } = await withDown([fleet.shortening[0]], async (codes) => {
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      expect(await observe(client, codes)).toEqual(ALL_WELL);
    });
    expect(failures(client.history.writes).filter(({ startedAt }) => startedAt > downAt)).toEqual([]);
  });

  test('keygen: creates work until the leases run out, and everything else goes on', async () => {
    await withDown(fleet.keygen, async (codes) => {
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      // Long codes are the ones of which the fewest are held.
      const longLink = { long_url: 'https://example.com/', code_length: 16, title: 'long' };
      await until(async () => {
        const replies = await times(40, () => client.api('POST', '/links', longLink));
        expect(statusesOf(replies)).toEqual([503]);
      });
      await untilNamedDown(fleet.shortening[0], 'keygen');
    });
    expect((await client.create({ code_length: 16 })).status).toBe(201);
    expect(failures([...client.history.visits, ...client.history.writes])).toEqual([]);
    expect(await countingError(client)).toBe(0);
  });

  test('shortening: writes answer 503, and visits work and are counted', async () => {
    await withDown(fleet.shortening, async (codes) => {
      expect(await observe(client, codes)).toEqual({ visits: [302], creates: [503], edits: [503] });
      await untilNamedDown(fleet.gateway[0], 'shortening');
    });
    expect(failures(client.history.visits)).toEqual([]);
    expect(await countingError(client)).toBe(0);
  });

  test('analytics: everything works, and clicks are counted later', async () => {
    await withDown(fleet.analytics, async (codes) => {
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      expect(await client.api('GET', `/links/${codes[0]}`)).toMatchObject({
        status: 200,
        body: { clicks: null },
      });
    });
    expect(failures([...client.history.visits, ...client.history.writes])).toEqual([]);
    expect(await countingError(client)).toBe(0);
  });

  test('the mail server and the threat service: everything works, and is mailed and checked later', async () => {
    const outside = await defineOutsideServices(site);
    await outside.start();
    await fleet.withVaried('shortening', { settings: outside.settings }, async () => {
      const codes = await cachedLinks(client, 4);
      await fault.begin(outside);
      expect(await observe(client, codes)).toEqual(ALL_WELL);
      const body = JSON.stringify({
        long_url: 'https://example.com/malware',
        email: `${fault.name}@example.com`,
      });
      const answer = await fetch(`${fleet.gateway[0].url}/api/v1/links`, { method: 'POST', body });
      expect(answer.status).toBe(201);
      expect(await countingError(client)).toBe(0);

      await fault.end(outside);
      const { code } = await answer.json();
      await until(async () => expect((await client.visit(code)).status).toBe(410));
      await until(() => expect(outside.output()).toContain(`mail for ${fault.name}@example.com`));
    });
    await outside.kill();
  });
});

test('10,000 concurrent creates give 10,000 codes, on both shards, while keygen is killed and restarted', async () => {
  let started = 0;
  const creating = times(100, async () => {
    while (started++ < 10_000) await client.create();
  });
  for (const [round, keygen] of [...fleet.keygen, together(fleet.keygen)].entries()) {
    await until(() => expect(started).toBeGreaterThan(1000 + round * 2500), 300_000);
    await keygen.kill();
    await keygen.start();
  }
  await creating;

  const { writes } = client.history;
  expect(failures(writes)).toEqual([]);
  expect(new Set(writes.map(({ code }) => code)).size).toBe(10_000);
  await Promise.all(writes.filter((_, index) => index % 100 === 0).map(({ code }) => client.visit(code)));
  expect(statusesOf(client.history.visits)).toEqual([302]);
  expect(staleVisits(client.history)).toEqual([]);

  const mongo = createMongoClient(stores.settings.MONGO_URL);
  const shards = await mongo.db
    .collection('links')
    .aggregate([{ $collStats: { count: {} } }])
    .toArray()
    .finally(() => mongo.client.close());
  expect(shards.length).toBeGreaterThanOrEqual(2);
  for (const { count } of shards) expect(count).toBeGreaterThan(8000 / shards.length);
}, 600_000);
