import { request as startRequest } from 'node:http';
import { eventually, startShorthop } from '@shorthop/testing';

let shorthop;
beforeAll(async () => {
  shorthop = await startShorthop({ settings: { RATE_LIMITS: 'on', RATE_LIMIT_SIGN_IN_FAILURES: '2' } });
});
afterAll(() => shorthop.stop());

const password = 'a new password';
const auth = (call, body) => shorthop.anonymous.post(`/auth/${call}`, body);
const keyOf = async (client) =>
  shorthop.as((await client.post('/api-keys', { name: 'k' }).expect(201)).body.key);
const used = new Set();

function newTokenIn(address, page) {
  return eventually(async () => {
    const texts = (await shorthop.mailsTo(address)).map(({ text }) => text).join('\n');
    const tokens = [...texts.matchAll(new RegExp(`/app/${page}#token=(\\S+)`, 'g'))].map((match) => match[1]);
    const token = tokens.find((one) => !used.has(one));
    expect(token).toBeDefined();
    used.add(token);
    return token;
  });
}

async function reset(email, options) {
  await auth('forgot-password', { email }).expect(202);
  await auth('reset-password', {
    token: await newTokenIn(email, 'reset-password'),
    password,
    ...options,
  }).expect(204);
}

it("ends a stranger's keys when a reset first confirms the address, whatever it asks", async () => {
  const stranger = await shorthop.account();
  const key = await keyOf(stranger);
  await reset(stranger.email, { keep_api_keys: true });
  await key.get('/users/me').expect(401);
});

it('ends keys by default, also one whose call was under way', async () => {
  const stranger = await shorthop.account();
  const key = await keyOf(stranger);
  const call = startRequest(`${shorthop.url}/api/v1/api-keys`, {
    method: 'POST',
    headers: { authorization: `Bearer ${stranger.jwt}` },
  });
  const status = new Promise((resolve) =>
    call.on('response', (answer) => resolve(answer.resume().statusCode)),
  );
  call.write('{"name":');
  await reset(stranger.email);
  call.end('"late"}');
  await key.get('/users/me').expect(401);
  expect(await status).toBe(401);
});

it("counts an operator's account as confirmed, and keeps its keys only when asked", async () => {
  const email = 'added@example.com';
  expect((await shorthop.command(['users', 'add', email], { stdin: password })).code).toBe(0);
  const { body } = await auth('sign-in', { email, password }).expect(200);
  expect(body.email_verified).toBe(true);
  const key = await keyOf(shorthop.as(body.jwt));

  await reset(email, { keep_api_keys: true });
  expect((await shorthop.command(['users', 'set', email, '--password'], { stdin: password })).code).toBe(0);
  await key.get('/users/me').expect(200);
  await reset(email);
  await key.get('/users/me').expect(401);
});

it('lets in someone who has reset the password after too many wrong ones', async () => {
  const { email } = await shorthop.account();
  for (const status of [401, 401]) await auth('sign-in', { email, password }).expect(status);
  const { body } = await auth('sign-in', { email, password }).expect(429);
  expect(body.detail).toMatch(/Try again in 15 minutes\.$/);
  await reset(email);
  await auth('sign-in', { email, password }).expect(200);
});

it('says when an unconfirmed address has had its mails, and still sends it a reset', async () => {
  const account = await shorthop.account();
  for (const status of [202, 202]) await account.post('/auth/resend-verification').expect(status);
  const { body } = await account.post('/auth/resend-verification').expect(429);
  expect(body.detail).toContain('3 mails in 24 hours');
  await reset(account.email);
});

it('checks the password of a change of email, even to the same address', async () => {
  const account = await shorthop.account();
  const change = (current_password) => account.patch('/users/me', { email: account.email, current_password });
  expect((await change('a wrong password').expect(401)).body.field).toBe('current_password');
  await change(account.password).expect(200);
});
