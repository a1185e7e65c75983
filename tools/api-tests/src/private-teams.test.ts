import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { DAY_MS } from '@shorthop/platform';
import { eventually, runShorthop, shiftedClock, startShorthop } from '@shorthop/testing';
import { fatesOf, invite, makeWorkspace, shortenIn } from './team';

const password = 'a good password';
const scratch = mkdtempSync(join(tmpdir(), 'shorthop-teams-'));
const env = {};
let shorthop, restored, admin, member, memberKey, team;

const signUp = (email, invitation) =>
  shorthop.anonymous.post('/auth/sign-up', { firstname: 'A', lastname: 'B', email, password, invitation });
const signIn = async (email) =>
  shorthop.as((await shorthop.anonymous.post('/auth/sign-in', { email, password }).expect(200)).body.jwt);

beforeAll(async () => {
  const limits = { RATE_LIMITS: 'on', RATE_LIMIT_INVITATIONS: '7', IMPORTS_PER_DAY: '1' };
  shorthop = await startShorthop({ env, settings: { ACCESS: 'private', ...limits } });
  await shorthop.command(['users', 'add', 'admin@example.com', '--role', 'admin'], { stdin: password });
  admin = await signIn('admin@example.com');
  team = await makeWorkspace(admin, { default_ttl: null });
  await signUp('member@example.com', await invite(admin, team, 'member@example.com', 'owner')).expect(201);
  member = await signIn('member@example.com');
  memberKey = (await member.post('/api-keys', { name: 'CI', workspace: team }).expect(201)).body.key;
}, 180_000);

afterAll(async () => {
  await shorthop.stop();
  await restored?.stop();
  rmSync(scratch, { recursive: true });
});

it("makes an account only for an administrator's invitation", async () => {
  const token = await invite(member, team, 'friend@example.com');
  expect((await shorthop.anonymous.post('/invitations/preview', { token })).body.can_sign_up).toBe(false);
  await signUp('friend@example.com', token).expect(403);
  await signUp('friend@example.com').expect(403);
});

it('mails invitations in fixed words, and no more for having more workspaces', async () => {
  const answers = [];
  for (let count = 0; count < 7; count++) {
    const workspace = await makeWorkspace(member, { name: 'Buy now at typed.example' });
    const path = `/workspaces/${workspace}/invitations`;
    answers.push((await member.post(path, { email: 'target@example.com', role: 'viewer' })).body);
  }
  expect(answers.map(({ mailed, code }) => mailed ?? code)).toEqual([
    true,
    true,
    true,
    false,
    false,
    false,
    'rate_limited',
  ]);
  await eventually(async () => expect(await shorthop.mailsTo('target@example.com')).toHaveLength(3));
  const mails = await shorthop.mailsTo('target@example.com');
  expect(mails.some(({ text }) => text.includes(answers[0].url))).toBe(true);
  expect(JSON.stringify(mails)).not.toMatch(/typed|member@/);
});

it("counts an account's imports and workspaces once, wherever they go", async () => {
  const importInto = (workspace) =>
    member.post(`/imports?workspace=${workspace}`, 'long_url\nhttps://example.com/a\n');
  await importInto(team).expect(200);
  await importInto(await makeWorkspace(member)).expect(429);

  const make = () => member.post('/workspaces', { name: 'More', default_ttl: 86_400 });
  await Promise.all(Array.from({ length: 45 }, make));
  while ((await make()).ok);
  expect((await member.get('/workspaces')).body.workspaces).toHaveLength(1 + 50);
  await shortenIn(member, team);
});

it('is restored from a backup with its members, keys, invitations and deleted workspaces', async () => {
  const [token, gone] = [await invite(admin, team, 'late@example.com'), await makeWorkspace(admin)];
  const code = await shortenIn(admin, gone);
  await admin.delete(`/workspaces/${gone}`, { name: 'Team' }).expect(204);
  const adminKey = (await admin.post('/api-keys', { name: 'All' })).body.key;
  const [backups, settings] = [join(scratch, 'backups'), { DATA_DIR: join(scratch, 'restored') }];
  expect(await shorthop.command(['backup', backups])).toMatchObject({ code: 0 });
  expect(await runShorthop(['restore', backups], { settings })).toMatchObject({ code: 0 });
  restored = await startShorthop({ mode: 'embedded', settings });

  for (const path of ['/workspaces', '/links'])
    expect((await restored.as(memberKey).get(path).expect(200)).body).toMatchObject({
      [path.slice(1)]: (await shorthop.as(memberKey).get(path)).body[path.slice(1)].map(
        ({ short_url, domain, ...same }) => same,
      ),
    });
  await restored.anonymous.post('/invitations/preview', { token }).expect(200);
  await restored.as(adminKey).post(`/workspaces/${gone}/restore`).expect(200);
  expect(await fatesOf(restored, code)).toEqual(['redirect']);
}, 180_000);

it('ends an invitation after a week, but erases no workspace because the clock jumped', async () => {
  const [token, gone] = [await invite(admin, team, 'slow@example.com'), await makeWorkspace(admin)];
  const adminKey = shorthop.as((await admin.post('/api-keys', { name: 'All' })).body.key);
  await admin.delete(`/workspaces/${gone}`, { name: 'Team' }).expect(204);
  await shorthop.halt();
  Object.assign(env, shiftedClock(31 * DAY_MS));
  await shorthop.resume();
  await signUp('slow@example.com', token).expect(400);
  await adminKey.post(`/workspaces/${gone}/restore`).expect(200);
}, 180_000);
