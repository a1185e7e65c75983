import { randomUUID } from 'node:crypto';
import { sharedShorthop, startShorthop } from '@shorthop/testing';

const shorthop = sharedShorthop();
let admin;
beforeAll(async () => {
  admin = await shorthop.account({ role: 'admin' });
});

const signIn = ({ email, password }) => shorthop.anonymous.post('/auth/sign-in', { email, password });
const change = ({ id }, body) => admin.patch(`/admin/users/${id}`, body);
const search = async (query) =>
  (await admin.get(`/admin/users?${new URLSearchParams(query)}`).expect(200)).body;

it('finds accounts page by page, and changes a role and a plan from the next call', async () => {
  const domain = `${randomUUID()}.example`;
  const [ada, bob] = [
    await shorthop.account({ email: `ada@${domain}` }),
    await shorthop.account({ email: `bob@${domain}` }),
  ];
  const first = await search({ q: domain.toUpperCase(), limit: 1 });
  expect(first.users).toMatchObject([{ id: ada.id, active: true, suspended: false, has_totp: false }]);
  expect(await search({ q: domain, cursor: first.next_cursor })).toMatchObject({
    users: [{ id: bob.id }],
    next_cursor: null,
  });
  expect((await search({ q: bob.id })).users).toMatchObject([{ id: bob.id }]);

  expect((await change(ada, { role: 'admin', plan: 'premium' }).expect(200)).body).toMatchObject({
    role: 'admin',
    plan: 'premium',
  });
  await ada.get('/admin/users').expect(200);
  await change(ada, { role: 'user' }).expect(200);
  await ada.get('/admin/users').expect(403);
  await change({ id: 'nobody' }, { role: 'user' }).expect(404);
});

it('ends sessions and keys for good by deactivating, and leaves links working', async () => {
  const leaver = await shorthop.account();
  const { code } = (await leaver.post('/links', { long_url: 'https://example.com/poster' }).expect(201)).body;
  const { key, ...listed } = (await leaver.post('/api-keys', { name: 'Newsletter' }).expect(201)).body;
  expect((await admin.get(`/admin/users/${leaver.id}/api-keys`).expect(200)).body).toEqual({
    api_keys: [listed],
  });

  for (const active of [false, true]) {
    expect((await change(leaver, { active }).expect(200)).body.active).toBe(active);
    await leaver.get('/users/me').expect(401);
    await shorthop.as(key).get('/users/me').expect(401);
    await shorthop.anonymous.post('/auth/refresh', { refresh_token: leaver.refreshToken }).expect(401);
    await signIn(leaver).expect(active ? 200 : 403);
    await shorthop.visit(`/${code}`).expect(302);
  }
});

it('does not let an administrator lock themselves out, or drop their own second factor', async () => {
  await change(admin, { role: 'user' }).expect(403);
  await change({ id: 'me' }, { active: false }).expect(403);
  await admin.delete(`/admin/users/${admin.id}/totp`).expect(403);
  await admin.post('/admin/users', { email: admin.email }).expect(409);
});

it('lists and deactivates accounts on the command line', async () => {
  const { id, email } = await shorthop.account();
  expect(await shorthop.command(['users', 'set', email, '--deactivate'])).toMatchObject({ code: 0 });
  const rows = (await shorthop.command(['users', 'list'])).stdout.split('\n').map((line) => line.split(/ +/));
  expect(rows[0]).toEqual(['ID', 'ROLE', 'PLAN', 'STATUS', 'SIGN-IN', 'EMAIL']);
  expect(rows).toContainEqual([id, 'user', 'free', 'deactivated', 'password', email]);
  const refused = await shorthop.command(['users', 'sign-in-link', email]);
  expect(refused).toMatchObject({ code: 1, stdout: '', stderr: expect.stringContaining('deactivated') });
});

it('gives new accounts the default plan, and everyone premium in a private instance', async () => {
  const own = await startShorthop({ settings: { DEFAULT_PLAN: 'premium' } });
  try {
    const [operator, older] = await Promise.all([own.account({ role: 'admin' }), own.account()]);
    expect((await older.get('/users/me')).body.plan).toBe('premium');
    await operator.patch(`/admin/users/${older.id}`, { plan: 'free' }).expect(200);
    await older.post('/links', { long_url: 'https://example.com/', alias: 'go' }).expect(403);

    await own.halt();
    await own.resume({ ACCESS: 'private', DEFAULT_PLAN: undefined });
    expect((await own.anonymous.get('/instance')).body.plans).toBe(false);
    await older.post('/links', { long_url: 'https://example.com/', alias: 'go' }).expect(201);
    await operator.patch(`/admin/users/${older.id}`, { plan: 'free' }).expect(400);
    expect((await own.command(['users', 'list'])).stdout).not.toMatch(/plan|premium|free/i);

    const person = {
      firstname: 'New',
      lastname: 'Person',
      email: 'new@example.com',
      password: 'a long password',
    };
    const { token } = (await operator.post('/admin/users', { email: person.email }).expect(201)).body;
    const joined = await own.anonymous.post('/auth/sign-up', { ...person, invitation: token }).expect(201);
    expect(joined.body).toMatchObject({ plan: 'premium', role: 'user', email_verified: false });
  } finally {
    await own.stop();
  }
}, 180_000);
