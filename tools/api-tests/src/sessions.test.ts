import { sharedShorthop } from '@shorthop/testing';

let shorthop;
let account;
beforeAll(async () => {
  shorthop = sharedShorthop();
  account = await shorthop.account();
});

const signIn = (wrong = {}) =>
  shorthop.anonymous.post('/auth/sign-in', { email: account.email, password: account.password, ...wrong });
const refresh = ({ refresh_token }) => shorthop.anonymous.post('/auth/refresh', { refresh_token });
const me = ({ jwt }) => shorthop.as(jwt).get('/users/me');
const newLink = { long_url: 'https://example.com/' };

describe('Bearer sessions', () => {
  it('answers an unknown email as it does a wrong password', async () => {
    const { body } = await signIn({ password: 'not the password' }).expect(401);
    expect(body.code).toBe('invalid_credentials');
    await signIn({ email: 'nobody@example.com' }).expect(401, body);
  });

  it('rotates refresh tokens, and ends only that session when an old one comes back', async () => {
    const first = (await signIn()).body;
    const second = (await refresh(first).expect(200)).body;
    const third = (await refresh(second).expect(200)).body;
    await me(third).expect(200);
    await refresh(first).expect(401);
    await refresh(third).expect(401);
    await me(third).expect(401);
    await me(account).expect(200);
  });

  it('refreshes for a client that still sends a dead JWT', async () => {
    const { body } = await refresh((await signIn()).body)
      .auth('run.out.token', { type: 'bearer' })
      .expect(200);
    expect(body.id).toBe(account.id);
  });

  it.each([
    [
      'its refresh token',
      ({ refresh_token }) => shorthop.anonymous.post('/auth/sign-out', { refresh_token }),
    ],
    ['its JWT', ({ jwt }) => shorthop.as(jwt).post('/auth/sign-out')],
  ])('ends a session by %s', async (_how, signOut) => {
    const session = (await signIn()).body;
    await signOut(session).expect(204);
    await signOut(session).expect(204);
    await me(session).expect(401);
    await refresh(session).expect(401);
  });

  it.each(['Bearer nonsense', 'Bearer shk_nonsense', 'Bearer', 'Token abc'])(
    'never takes "%s" for an anonymous caller',
    async (header) => {
      const { body } = await shorthop.anonymous
        .post('/links', newLink)
        .set('Authorization', header)
        .expect(401);
      expect(body.code).toBe('unauthorized');
    },
  );

  it("ignores a client's claim of who it is", async () => {
    const claim = {
      kind: 'account',
      id: account.id,
      role: 'admin',
      plan: 'free',
      has_password: true,
      has_totp: false,
      email: '',
      emailVerified: true,
    };
    const header = Buffer.from(JSON.stringify(claim)).toString('base64url');
    const { body } = await shorthop.anonymous
      .post('/links', newLink)
      .set('X-Shorthop-Caller', header)
      .expect(201);
    expect(body.owner_id).toBeNull();
  });
});

describe('the cookie', () => {
  const setCookie = async (origin) =>
    (await signIn().set('Origin', origin).expect(200)).headers['set-cookie']?.[0];
  const cookie = async () => (await setCookie(shorthop.url)).split(';')[0];

  it('is httpOnly and same-site, and given to our own origin only', async () => {
    expect(await setCookie(shorthop.url)).toMatch(/; HttpOnly; SameSite=Strict$/);
    expect(await setCookie(shorthop.url.replace('127.0.0.1', 'localhost'))).toBeDefined();
    expect(await setCookie('https://elsewhere.example')).toBeUndefined();
    expect((await signIn()).headers['set-cookie']).toBeUndefined();
  });

  it('writes from our own origin only', async () => {
    const Cookie = await cookie();
    const create = (headers) => shorthop.anonymous.post('/links', newLink).set({ Cookie, ...headers });
    for (const Origin of [
      'https://elsewhere.example',
      'http://127.0.0.1:1',
      `${shorthop.url}.example`,
      'null',
    ]) {
      await create({ Origin }).expect(403);
    }
    await create({}).expect(403);
    await shorthop.anonymous.post('/auth/sign-out', {}).set({ Cookie }).expect(403);
    expect((await create({ Origin: shorthop.url }).expect(201)).body.owner_id).toBe(account.id);
  });

  it('yields to a Bearer header', async () => {
    const other = await shorthop.account();
    const { body } = await other
      .post('/links', newLink)
      .set({ Cookie: await cookie(), Origin: 'https://elsewhere.example' })
      .expect(201);
    expect(body.owner_id).toBe(other.id);
  });

  it('is dead after sign-out, and cleared wherever it turns up', async () => {
    const headers = { Cookie: await cookie(), Origin: shorthop.url };
    const instance = () => shorthop.anonymous.get('/instance').set(headers).expect(200);
    const cleared = ['Set-Cookie', /^shorthop_session=;/];
    expect((await instance()).body.signed_in).toBe(true);
    await shorthop.anonymous
      .post('/auth/sign-out', {})
      .set(headers)
      .expect(204)
      .expect(...cleared);
    await shorthop.anonymous
      .post('/links', newLink)
      .set(headers)
      .expect(401)
      .expect(...cleared);
    expect((await instance().expect(...cleared)).body.signed_in).toBe(false);
  });
});
