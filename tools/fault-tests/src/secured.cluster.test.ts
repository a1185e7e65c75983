import {
  createSecurity,
  createSite,
  startKafka,
  startRedis,
  startReplicaSet,
  until,
} from '@shorthop/cluster';
import { launchServer, runShorthop } from '@shorthop/testing';
import { signUp } from './support/client';
import { countingError } from './support/counting';
import { staleVisits } from './support/history';
import { untilAllWell } from './support/observations';
import { cachedLinks } from './support/traffic';

const site = createSite();
let security, redis, settings, server;

beforeAll(async () => {
  security = await createSecurity(site);
  let mongo, kafka;
  [mongo, redis, kafka] = await Promise.all([
    startReplicaSet(site, { members: 1, security }),
    startRedis(site, { security }),
    startKafka(site, { security }),
  ]);
  settings = {
    PORT: '0',
    DATA_DIR: site.folder('data'),
    SECRET: 'x'.repeat(32),
    MONGO_URL: mongo.url,
    REDIS_URL: redis.url,
    REDIS_CA_FILE: security.certificateFile,
    KAFKA_BROKERS: kafka.address,
    KAFKA_TLS: 'on',
    KAFKA_CA_FILE: security.certificateFile,
    KAFKA_USERNAME: security.username,
    KAFKA_PASSWORD: security.password,
  };
});
afterEach(() => server?.signal('SIGKILL'));
afterAll(() => site.close());

const health = async () => (await fetch(`${server.url}/api/health`)).json();
const untilDown = (names) =>
  until(async () => expect((await health()).down).toEqual(expect.arrayContaining(names)));

test('all five roles in one process wait for the migration, then work over TLS with credentials', async () => {
  server = await launchServer([], { settings });
  await untilDown(['mongodb-migration']);
  expect((await fetch(`${server.url}/api/health`)).status).toBe(503);
  expect((await fetch(`${server.url}/api/health/live`)).status).toBe(200);
  const refused = await runShorthop(['users', 'set', 'a@example.com', '--role', 'admin'], { settings });
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('Run "shorthop migrate"') });

  for (let runs = 0; runs < 2; runs++)
    expect(await runShorthop(['migrate'], { settings })).toMatchObject({ code: 0 });
  await until(async () => expect(await health()).toMatchObject({ status: 'ok', down: [] }));
  const client = await signUp([server]);
  await untilAllWell(client, await cachedLinks(client, 2));
  expect(staleVisits(client.history)).toEqual([]);
  expect(await countingError(client)).toBe(0);
  expect(await redis.command('DBSIZE')).toBeGreaterThan(0);

  expect((await fetch(`${server.url}/api/internal/keygen/lease`, { method: 'POST' })).status).toBe(404);
  expect((await server.signal('SIGTERM')).code).toBe(0);
});

test('with wrong passwords all three are named as down, and no password is logged', async () => {
  const wrong = 'not-the-password';
  const withWrongPassword = (url) => url.replace(encodeURIComponent(security.password), wrong);
  const { MONGO_URL, REDIS_URL } = settings;
  server = await launchServer([], {
    settings: {
      ...settings,
      MONGO_URL: withWrongPassword(MONGO_URL),
      REDIS_URL: withWrongPassword(REDIS_URL),
      KAFKA_PASSWORD: wrong,
    },
  });
  await untilDown(['kafka', 'mongodb', 'redis']);
  expect(server.output()).toContain('WRONGPASS');
  expect(server.output()).not.toContain(wrong);
});

test('a certificate that nothing vouches for is refused by all three clients', async () => {
  const MONGO_URL = settings.MONGO_URL.replace(/&tlsCAFile=[^&]*/, '');
  server = await launchServer([], {
    settings: { ...settings, MONGO_URL, REDIS_CA_FILE: undefined, KAFKA_CA_FILE: undefined },
  });
  await untilDown(['kafka', 'mongodb', 'redis']);
  expect(server.output()).toContain('self-signed certificate');
});
