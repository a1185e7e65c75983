import { manageTokenOf } from '@shorthop/contracts/manage-token';
import { startShorthop } from '@shorthop/testing';
import { solvedChallenge } from './solve-challenge';

const tokenOfNoLink = manageTokenOf('made-up');
const newLink = { long_url: 'https://example.com/' };
const credentials = { email: 'member@example.com', password: 'a good password' };

let shorthop;
beforeAll(async () => (shorthop = await startShorthop({ settings: { CHALLENGE: 'always' } })));
afterAll(() => shorthop.stop());

const signUp = (email) =>
  shorthop.anonymous.post('/auth/sign-up', { ...credentials, firstname: 'A', lastname: 'B', email });

it('is public when local, and can demand a challenge of every stranger', async () => {
  const { anonymous } = shorthop;
  expect((await anonymous.get('/instance')).body).toMatchObject({
    access: 'public',
    public_url: shorthop.url,
    mail: true,
    signed_in: false,
  });
  expect((await anonymous.post('/links', newLink).expect(429)).body.code).toBe('challenge_required');
  await shorthop.as(tokenOfNoLink).post('/links', newLink).expect(429);
  await anonymous.post('/links', { ...newLink, challenge: await solvedChallenge(anonymous) }).expect(201);
  await (await shorthop.account()).post('/links', newLink).expect(201);
});

it('with ACCESS=accounts, lets anyone sign up and visit, and only accounts shorten', async () => {
  await shorthop.halt();
  await shorthop.resume({ ACCESS: 'accounts', CHALLENGE: undefined });
  for (const stranger of [shorthop.anonymous, shorthop.as(tokenOfNoLink)]) {
    for (const path of ['/links', '/checks'])
      expect((await stranger.post(path, newLink).expect(401)).body.code).toBe('unauthorized');
  }
  const { body } = await (await shorthop.account()).post('/links', newLink).expect(201);
  await shorthop.visit(`/${body.code}`).expect(302);
});

describe('on a public HTTPS address', () => {
  const origin = 'https://go.example.com';

  it('does not start until ACCESS is set', async () => {
    await shorthop.halt();
    const { code, stderr } = await shorthop.command(['serve'], {
      settings: { PUBLIC_URL: origin, ACCESS: undefined },
    });
    expect([code, stderr]).toEqual([1, expect.stringContaining('SHORTHOP_ACCESS must be set')]);
  });

  it('with ACCESS=private, serves only accounts that the operator added', async () => {
    await shorthop.halt();
    expect(
      (await shorthop.command(['users', 'add', credentials.email], { stdin: credentials.password })).code,
    ).toBe(0);
    await shorthop.resume({ PUBLIC_URL: origin, ACCESS: 'private' });
    await signUp('stranger@example.com').expect(403);
    await shorthop.anonymous.post('/links', newLink).expect(401);
    const { body } = await shorthop.anonymous.post('/auth/sign-in', credentials).expect(200);
    await shorthop.as(body.jwt).post('/links', newLink).expect(201);
  });

  it('keeps the cookie to HTTPS and to that host', async () => {
    const signIn = (from) =>
      shorthop.anonymous.post('/auth/sign-in', credentials).set('Origin', from).expect(200);
    await signIn(origin)
      .expect('Set-Cookie', /^__Host-shorthop_session=.*; Secure;/)
      .expect('Strict-Transport-Security', /max-age/);
    expect((await signIn(shorthop.url)).headers['set-cookie']).toBeUndefined();
  });

  it('says that it cannot send mail, whether or not it knows the address', async () => {
    for (const email of [credentials.email, 'nobody@example.com']) {
      const { body } = await shorthop.anonymous.post('/auth/forgot-password', { email }).expect(503);
      expect(body.code).toBe('mail_not_configured');
    }
  });
});
