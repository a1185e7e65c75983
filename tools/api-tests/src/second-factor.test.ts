import { join } from 'node:path';
import { eventually, sharedShorthop, startShorthop } from '@shorthop/testing';
import { URI } from 'otpauth';

const shorthop = sharedShorthop();
const signIn = ({ email, password }, totp?, at = shorthop) =>
  at.anonymous.post('/auth/sign-in', { email, password, totp });
const problem = (status, code) => (response) =>
  expect([response.status, response.body.code]).toEqual([status, code]);

async function enrol(account) {
  const { otpauth_url } = (await account.post('/users/me/totp', { password: account.password }).expect(200))
    .body;
  const app = URI.parse(otpauth_url);
  const spentCode = app.generate();
  const { recovery_codes } = (await account.post('/users/me/totp/confirm', { code: spentCode }).expect(200))
    .body;
  return {
    spentCode,
    nextCode: () => app.generate({ timestamp: Date.now() + 30_000 }),
    recovery: recovery_codes,
  };
}

it('needs the password and a code to turn on, and then ends the other sessions', async () => {
  const account = await shorthop.account();
  await account.post('/users/me/totp/confirm', { code: '123456' }).expect(400);
  await account.post('/users/me/totp', {}).expect(400);
  await account.post('/users/me/totp', { password: 'wrong' }).expect(401);
  await account.post('/users/me/totp', { password: account.password }).expect(200);
  await account.post('/users/me/totp/confirm', { code: '12345' }).expect(400);
  const other = shorthop.as((await signIn(account).expect(200)).body.jwt);

  const { recovery } = await enrol(account);
  expect(new Set(recovery).size).toBe(10);
  expect((await account.get('/users/me').expect(200)).body.has_totp).toBe(true);
  await other.get('/users/me').expect(401);
  await account.post('/users/me/totp', { password: account.password }).expect(400);

  await account.delete('/users/me/totp', { password: 'wrong' }).expect(401);
  await signIn(account).expect(problem(401, 'totp_required'));
  await account.delete('/users/me/totp', { password: account.password }).expect(204);
  await signIn(account).expect(200);
});

it('takes each code once, also from calls at the same moment', async () => {
  const account = await shorthop.account();
  const { spentCode, nextCode, recovery } = await enrol(account);
  await signIn({ ...account, password: 'a wrong password' }).expect(problem(401, 'invalid_credentials'));
  await signIn(account, spentCode).expect(problem(401, 'invalid_credentials'));
  for (const code of [nextCode(), recovery[0]]) {
    const answers = await Promise.all([1, 2, 3].map(() => signIn(account, code)));
    expect(answers.map(({ status }) => status).sort()).toEqual([200, 401, 401]);
  }
  const replaced = await account
    .post('/users/me/totp/recovery-codes', { password: account.password })
    .expect(200);
  await signIn(account, recovery[1]).expect(401);
  await signIn(account, replaced.body.recovery_codes[0]).expect(200);
});

it('keeps the second factor, and its count of guesses, through a password reset', async () => {
  const account = await shorthop.account();
  const { nextCode, recovery } = await enrol(account);
  for (let guess = 0; guess < 10; guess++) await signIn(account, 'wrong').expect(401);
  await shorthop.anonymous.post('/auth/forgot-password', { email: account.email }).expect(202);
  const token = await eventually(async () => {
    const texts = (await shorthop.mailsTo(account.email)).map(({ text }) => text).join('\n');
    return /reset-password#token=(\S+)/.exec(texts)[1];
  });
  const reset = { email: account.email, password: 'a new password' };
  await shorthop.anonymous.post('/auth/reset-password', { token, password: reset.password }).expect(204);
  await signIn(reset).expect(problem(401, 'totp_required'));
  await signIn(reset, nextCode()).expect(problem(429, 'rate_limited'));
  await signIn(reset, recovery[0]).expect(200);
});

it("asks for a code with the operator's link too, which works once", async () => {
  const account = await shorthop.account();
  const { recovery } = await enrol(account);
  const { stdout } = await shorthop.command(['users', 'sign-in-link', account.email]);
  const token = stdout.trim().replace(`${shorthop.url}/app/sign-in-link#token=`, '');
  const follow = (totp?) => shorthop.anonymous.post('/auth/sign-in-link', { token, totp });
  await shorthop.anonymous.post('/auth/verify-email', { token }).expect(400);
  await follow().expect(problem(401, 'totp_required'));
  await follow('wrong').expect(401);
  expect((await follow(recovery[0]).expect(200)).body.id).toBe(account.id);
  await follow(recovery[1]).expect(400);

  expect(await shorthop.command(['users', 'set', account.email, '--reset-totp'])).toMatchObject({ code: 0 });
  await signIn(account).expect(200);
});

it("restores second factors and keys' limits under another secret", async () => {
  const source = await startShorthop({ mode: 'embedded' });
  const target = await startShorthop();
  try {
    const account = await source.account();
    const { spentCode, nextCode, recovery } = await enrol(account);
    const limits = { workspace: account.id, scopes: ['links:read'], expires_at: '2100-01-01T00:00:00.000Z' };
    const { key } = (await account.post('/api-keys', { name: 'limited', ...limits }).expect(201)).body;
    await source.as(key).get('/links').expect(200);
    const keys = (await account.get('/api-keys').expect(200)).body;
    const backups = join(source.dataDir, 'backups');
    expect(await source.command(['backup', backups])).toMatchObject({ code: 0 });
    await target.halt();
    expect(await target.command(['restore', backups])).toMatchObject({ code: 0 });
    await target.resume();

    await signIn(account, undefined, target).expect(problem(401, 'totp_required'));
    await signIn(account, spentCode, target).expect(401);
    await signIn(account, nextCode(), target).expect(200);
    const { jwt } = (await signIn(account, recovery[0], target).expect(200)).body;
    expect((await target.as(jwt).get('/api-keys').expect(200)).body).toEqual(keys);
  } finally {
    await Promise.all([source.stop(), target.stop()]);
  }
}, 180_000);
