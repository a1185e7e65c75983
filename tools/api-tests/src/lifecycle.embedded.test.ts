import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdtempSync, readdirSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, launchServer, runShorthop, startShorthop } from '@shorthop/testing';

let shorthop, scratch;

beforeAll(async () => {
  shorthop = await startShorthop();
  scratch = mkdtempSync(join(tmpdir(), 'shorthop-'));
  writeFileSync(join(scratch, 'file'), '');
});
afterAll(async () => {
  await shorthop.stop();
  rmSync(scratch, { recursive: true });
});

describe('a start that cannot work stops with one line', () => {
  async function lineFor(settings, args = []) {
    const { code, stdout, stderr } = await runShorthop(['serve', ...args], {
      settings: { PORT: '0', DATA_DIR: join(scratch, 'data'), ...settings },
    });
    expect([code, stdout, stderr.trimEnd().split('\n').length]).toEqual([1, '', 1]);
    return stderr;
  }

  test('a busy port', async () => {
    expect(await lineFor({ PORT: shorthop.settings.PORT })).toMatch(/is in use.*SHORTHOP_PORT/);
  });

  test('a data folder that cannot be written', async () => {
    expect(await lineFor({ DATA_DIR: join(scratch, 'file', 'data') })).toMatch(
      /SHORTHOP_DATA_DIR: cannot write/,
    );
  });

  test('one role without a cluster', async () => {
    expect(await lineFor({}, ['--role', 'gateway'])).toMatch(/needs a cluster/);
  });

  test.each([
    [{ PORT: 'eighty' }, 'PORT'],
    [{ PUBLIC_URL: 'https://example.com/short' }, 'PUBLIC_URL'],
    [{ DEFAULT_TTL: '5y' }, 'DEFAULT_TTL'],
    [{ SECRET: 'short' }, 'SECRET'],
    [{ SECRET_FILE: '/nowhere/secret' }, 'SECRET_FILE'],
    [{ PUBLIC_URL: 'https://go.example' }, 'ACCESS'],
    [{ MONGO_URL: 'mongodb://127.0.0.1:1' }, 'REDIS_URL'],
  ])('%j', async (settings, name) => {
    expect(await lineFor(settings)).toContain(`SHORTHOP_${name} `);
  });
});

test('with no settings but a place, it prints a local address and keeps its files private', async () => {
  const dataDir = join(scratch, 'fresh');
  const server = await launchServer([], { settings: { PORT: '0', DATA_DIR: dataDir } });
  const health = await (await fetch(`${server.url}/api/health`)).json();
  expect((await server.signal('SIGINT')).code).toBe(0);

  expect(health).toMatchObject({ status: 'ok', down: [] });
  expect(server.output()).toContain(`ready at ${server.url.replace('127.0.0.1', 'localhost')}`);
  expect(readdirSync(dataDir)).toContain('secret');
  for (const name of ['.', ...readdirSync(dataDir)])
    expect(statSync(join(dataDir, name)).mode & 0o077).toBe(0);
});

test('the port can come from a file, as any setting can', async () => {
  const file = join(scratch, 'port');
  writeFileSync(file, '0\n');
  const server = await launchServer([], {
    settings: { PORT_FILE: file, DATA_DIR: join(scratch, 'by-file') },
  });
  expect((await server.signal('SIGINT')).code).toBe(0);
});

test('logs are JSON, carry the request id, and hold no code, token or destination', async () => {
  const { body } = await shorthop.anonymous
    .post('/links', { long_url: 'https://example.com/confidential' })
    .set('X-Request-Id', 'trace-me')
    .expect('X-Request-Id', 'trace-me');
  await shorthop.visit(`/${body.code}`).expect(302);
  await shorthop.as(body.manage_token).get(`/links/${body.code}`).set('X-Request-Id', 'last');
  await eventually(() => expect(shorthop.logs()).toContain('"last"'));

  const lines = shorthop
    .logs()
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  const roles = lines.filter(({ request_id }) => request_id === 'trace-me').map(({ role }) => role);
  expect(roles).toEqual(['gateway']);
  for (const secret of [body.code, body.manage_token, 'confidential'])
    expect(shorthop.logs()).not.toContain(secret);
});

test('a clean stop finishes a request under way and keeps every click', async () => {
  const owner = await shorthop.account();
  const { code } = (await owner.post('/links', { long_url: 'https://example.com/counted' })).body;
  const slow = request(`${shorthop.url}/api/v1/links`, {
    method: 'POST',
    headers: { Expect: '100-continue' },
  });
  await once(slow, 'continue');
  await Promise.all(Array.from({ length: 50 }, () => shorthop.visit(`/${code}`).expect(302)));

  const halted = shorthop.halt('SIGTERM');
  await eventually(() => expect(shorthop.anonymous.get('/instance')).rejects.toThrow(/ECONNREFUSED/));
  const [response] = await once(slow.end('{"long_url":"https://example.com/late"}'), 'response');
  expect(response.resume().statusCode).toBe(201);
  expect(await halted).toMatchObject([{ code: 0, stderr: '' }]);

  await shorthop.resume();
  expect((await owner.get(`/links/${code}`)).body.clicks).toBe(50);
});

test('kill -9 among concurrent creates loses no acknowledged link, and no code comes twice', async () => {
  const acknowledged = [];
  let made = 0;
  async function createUntilCutOff() {
    while (made < 20_000) {
      const long_url = `https://example.com/${made++}`;
      const answer = await shorthop.anonymous.post('/links', { long_url }).catch(() => null);
      if (!answer) return;
      expect(answer.status).toBe(201);
      acknowledged.push({ long_url, code: answer.body.code });
    }
  }

  for (const target of [100, 200, 300]) {
    const clients = Array.from({ length: 16 }, createUntilCutOff);
    await eventually(() => expect(acknowledged.length).toBeGreaterThan(target));
    await shorthop.halt('SIGKILL');
    await Promise.all(clients);
    await shorthop.resume();
  }

  expect(new Set(acknowledged.map(({ code }) => code)).size).toBe(acknowledged.length);
  for (const { code, long_url } of acknowledged)
    await shorthop.visit(`/${code}`).expect('Location', long_url);
}, 120_000);

// A limit on file size fails writes as a full disk does, and needs no root. Only Linux can set one from outside.
if (process.platform === 'linux') {
  test('a full disk refuses writes while redirects go on, and all is well once there is room', async () => {
    const owner = await shorthop.account();
    const { code } = (await owner.post('/links', { long_url: 'https://example.com/printed' })).body;
    const limitFilesTo = (bytes) =>
      execFileSync('prlimit', ['--pid', String(shorthop.pids()[0]), `--fsize=${bytes}:`]);

    limitFilesTo(0);
    await owner.post('/links', { long_url: 'https://example.com/refused' }).expect(503);
    await owner.patch(`/links/${code}`, { long_url: 'https://example.com/refused' }).expect(503);
    await shorthop.anonymous
      .post('/auth/sign-in', { email: owner.email, password: owner.password })
      .expect(503);
    await shorthop.visit(`/${code}`).expect('Location', 'https://example.com/printed');

    limitFilesTo('unlimited');
    await owner.post('/links', { long_url: 'https://example.com/accepted' }).expect(201);
    await eventually(async () =>
      expect((await owner.get(`/links/${code}`)).body).toMatchObject({ clicks: 1, version: 1 }),
    );
  });
}
