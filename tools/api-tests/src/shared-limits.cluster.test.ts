import { once } from 'node:events';
import { createServer } from 'node:net';
import { apiClient, launchServer, startShorthop } from '@shorthop/testing';
import { solvedChallenge } from './solve-challenge';
import { addMember, makeWorkspace, shortenIn } from './team';

const brokenRedis = createServer((socket) => socket.destroy());
const servers = [];
let shorthop;
let second;
let withoutRedis;

async function anotherGateway(changes = {}) {
  const server = await launchServer([], { settings: { ...shorthop.settings, PORT: '0', ...changes } });
  servers.push(server);
  return server.url;
}

beforeAll(async () => {
  await once(brokenRedis.listen(0, '127.0.0.1'), 'listening');
  shorthop = await startShorthop({
    mode: 'cluster',
    settings: { RATE_LIMITS: 'on', RATE_LIMIT_ANONYMOUS_CREATES: '2' },
  });
  second = await anotherGateway();
  withoutRedis = await anotherGateway({ REDIS_URL: `redis://127.0.0.1:${brokenRedis.address().port}` });
});

afterAll(async () => {
  for (const server of servers) await server.signal('SIGKILL');
  await shorthop.stop();
  brokenRedis.close();
});

async function create(gateway, challenge) {
  const { status, body } = await apiClient(gateway).post('/links', {
    long_url: 'https://example.com/',
    challenge,
  });
  return status < 300 ? 'made' : body.code;
}

it('shares counts between gateways, and takes a solution once, with or without Redis', async () => {
  const solution = await solvedChallenge(shorthop.anonymous);
  expect([await create(shorthop.url), await create(second)]).toEqual(['made', 'made']);
  expect([await create(shorthop.url), await create(second)]).toEqual([
    'challenge_required',
    'challenge_required',
  ]);
  expect([await create(second, solution), await create(shorthop.url, solution)]).toEqual([
    'made',
    'challenge_required',
  ]);

  expect([await create(withoutRedis), await create(withoutRedis)]).toEqual(['made', 'made']);
  expect(await create(withoutRedis, solution)).toBe('challenge_required');
  expect(await create(withoutRedis, await solvedChallenge(apiClient(withoutRedis)))).toBe('made');
});

it('ends a session on every gateway at once', async () => {
  const account = await shorthop.account();
  await apiClient(second, account.jwt).get('/users/me').expect(200);
  await account.post('/auth/sign-out').expect(204);
  await apiClient(second, account.jwt).get('/users/me').expect(401);
});

it('applies a change of role on every gateway from the next call', async () => {
  const [owner, member] = [await shorthop.account(), await shorthop.account()];
  const [team, elsewhere] = [await makeWorkspace(owner), apiClient(second, member.jwt)];
  await addMember(owner, team, member, 'editor');
  const code = await shortenIn(elsewhere, team);
  await owner.patch(`/workspaces/${team}/members/${member.id}`, { role: 'viewer' }).expect(200);
  await elsewhere.delete(`/links/${code}`).expect(403);
  await elsewhere.get(`/links/${code}`).expect(200);
  await owner.delete(`/workspaces/${team}/members/${member.id}`).expect(204);
  await elsewhere.get(`/links/${code}`).expect(403);
});
