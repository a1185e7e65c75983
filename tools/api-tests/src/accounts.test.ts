import { eventually, startShorthop } from '@shorthop/testing';

let shorthop;
beforeAll(async () => (shorthop = await startShorthop()));
afterAll(() => shorthop.stop());

const person = (email, more = {}) => ({
  firstname: 'Test',
  lastname: 'Account',
  email,
  password: 'a good password',
  ...more,
});
const signUp = (...details) => shorthop.anonymous.post('/auth/sign-up', person(...details));
const signIn = (email, password) => shorthop.anonymous.post('/auth/sign-in', { email, password });
const shorten = async (client) =>
  (await client.post('/links', { long_url: 'https://example.com/' }).expect(201)).body.code;
const keyOf = async (account) =>
  shorthop.as((await account.post('/api-keys', { name: 'CI' }).expect(201)).body.key);

describe('sign-up', () => {
  it('makes a plain account, the first one too, under an email in any case', async () => {
    const { body } = await signUp(' First@Example.com ').expect(201);
    expect(body).toMatchObject({
      email: 'first@example.com',
      plan: 'free',
      has_password: true,
      has_totp: false,
      role: 'user',
      email_verified: false,
    });
    const { has_password, ...others } = body;
    expect(has_password).toBe(true);
    expect(JSON.stringify(others)).not.toMatch(/password|\$2b\$/);
    expect((await signUp('FIRST@example.com').expect(409)).body.code).toBe('email_taken');
    expect((await signIn('fiRST@example.com', 'a good password').expect(200)).body.id).toBe(body.id);
  });

  it.each([
    ['password', { password: 'seven77' }],
    ['password', { password: '🍋'.repeat(19) }],
    ['email', { email: 'nobody' }],
    ['email', { email: { $ne: null } }],
    ['firstname', { firstname: '  ' }],
    ['lastname', { lastname: 'two\nlines' }],
    ['role', { role: 'admin' }],
  ])('names a bad %s', async (field, bad) => {
    expect((await signUp('bad@example.com', bad).expect(400)).body).toMatchObject({
      code: 'invalid_request',
      field,
    });
  });

  it('takes a password of 72 bytes, and no longer guess for it', async () => {
    const password = 'é'.repeat(36);
    await signUp('long@example.com', { password }).expect(201);
    await signIn('long@example.com', password).expect(200);
    await signIn('long@example.com', `${password}x`).expect(401);
  });
});

describe('editing', () => {
  it('changes names freely, and the email only with the password', async () => {
    const [account, other] = [await shorthop.account(), await shorthop.account()];
    const edit = (body) => account.patch('/users/me', body);
    const current_password = account.password;
    expect((await edit({ firstname: 'Renamed', email: account.email }).expect(200)).body).toMatchObject({
      firstname: 'Renamed',
      lastname: 'Account',
    });
    await edit({ plan: 'premium' }).expect(400);
    expect((await edit({ email: 'moved@example.com' }).expect(400)).body.field).toBe('current_password');
    await edit({ email: 'moved@example.com', current_password: 'not the password' }).expect(401);
    await edit({ email: other.email, current_password }).expect(409);
    await edit({ email: 'moved@example.com', current_password }).expect(200);
    await signIn(account.email, account.password).expect(401);
    await signIn('moved@example.com', account.password).expect(200);
  });

  it('ends the other sessions when the password changes', async () => {
    const account = await shorthop.account();
    const elsewhere = (await signIn(account.email, account.password)).body;
    await account
      .patch('/users/me', { password: 'another password', current_password: account.password })
      .expect(200);
    await account.get('/users/me').expect(200);
    await shorthop.as(elsewhere.jwt).get('/users/me').expect(401);
    await signIn(account.email, account.password).expect(401);
    await signIn(account.email, 'another password').expect(200);
  });
});

describe('API keys', () => {
  it('shows a key once, acts as its account, and stops it when revoked', async () => {
    const account = await shorthop.account();
    const { key, ...listed } = (await account.post('/api-keys', { name: 'Deploys' }).expect(201)).body;
    expect((await shorthop.as(key).get('/api-keys').expect(200)).body).toEqual({
      api_keys: [{ ...listed, last_used_at: expect.any(String) }],
    });
    await account.delete(`/api-keys/${listed.id}`).expect(204);
    await shorthop.as(key).post('/links', { long_url: 'https://example.com/' }).expect(401);
    await account.delete(`/api-keys/${listed.id}`).expect(404);
    expect(shorthop.logs()).not.toContain(key);
  });

  it('stops at a hundred', async () => {
    const account = await shorthop.account();
    for (let made = 0; made < 100; made++) await keyOf(account);
    expect((await account.post('/api-keys', { name: 'More' }).expect(403)).body.detail).toContain('100');
    expect((await account.get('/api-keys')).body.api_keys).toHaveLength(100);
  });
});

it('suspends an account, with its links, until that is lifted', async () => {
  const [admin, account] = [await shorthop.account({ role: 'admin' }), await shorthop.account()];
  const [code, key] = [await shorten(account), await keyOf(account)];

  expect([202, 204]).toContain((await admin.post(`/admin/users/${account.id}/suspend`)).status);
  await eventually(() => shorthop.visit(`/${code}`).expect(410));
  await account.get('/links').expect(403);
  await key.post('/links', { long_url: 'https://example.com/' }).expect(403);
  await signIn(account.email, account.password).expect(403);
  await shorthop.anonymous.post('/auth/refresh', { refresh_token: account.refreshToken }).expect(403);
  expect((await admin.get('/admin/actions')).body.actions[0]).toMatchObject({
    action: 'suspend',
    by: admin.id,
    target: account.id,
  });

  await admin.delete(`/admin/users/${account.id}/suspend`);
  await eventually(() => shorthop.visit(`/${code}`).expect(302));
  await key.get('/links').expect(200);
  await admin.post(`/admin/users/${admin.id}/suspend`).expect(403);
  await admin.post('/admin/users/nobody/suspend').expect(404);
});

it('deletes an account with its credentials and links, even across a crash', async () => {
  const account = await shorthop.account();
  const [code, key] = [await shorten(account), await keyOf(account)];
  await account.delete('/users/me', { password: 'not the password' }).expect(401);
  await account.delete(`/users/${account.id}`, { password: account.password }).expect(202);
  await account.get('/users/me').expect(401);
  await key.get('/links').expect(401);

  await shorthop.halt('SIGKILL');
  await shorthop.resume();
  await eventually(() => shorthop.visit(`/${code}`).expect(410));
  await signIn(account.email, account.password).expect(401);
  const successor = await shorthop.account({ email: account.email });
  expect((await successor.get('/links')).body.links).toEqual([]);
});

describe('shorthop users', () => {
  const users = (args, stdin) => shorthop.command(['users', ...args], { stdin });

  it('adds and changes an account while the server runs', async () => {
    expect(await users(['add', 'Ops@Example.com'], ' spaces stay \r\n')).toMatchObject({
      code: 0,
      stderr: '',
    });
    const session = shorthop.as((await signIn('ops@example.com', ' spaces stay ').expect(200)).body.jwt);
    await users(['set', 'ops@example.com', '--plan', 'premium', '--role', 'admin']);
    expect((await session.get('/users/me')).body).toMatchObject({ plan: 'premium', role: 'admin' });
    await users(['set', 'ops@example.com', '--password'], 'a new password');
    await session.get('/users/me').expect(401);
    expect((await signIn('ops@example.com', 'a new password').expect(200)).body.role).toBe('admin');
  });

  it.each([
    [['add', 'first@example.com'], 'a good password', 'has an account already'],
    [['add', 'new@example.com'], 'short', 'at least 8 characters'],
    [['add', 'nobody'], 'a good password', 'must be an email address'],
    [['set', 'new@example.com', '--role', 'admin'], '', 'has no account'],
    [['set', 'first@example.com', '--role', 'root'], '', 'user, admin'],
    [['set', 'first@example.com'], '', 'Say what to change'],
  ])('refuses %j in one line', async (args, stdin, cause) => {
    const { code, stderr } = await users(args, stdin);
    expect([code, stderr.trim().split('\n')]).toEqual([1, [expect.stringContaining(cause)]]);
  });
});
