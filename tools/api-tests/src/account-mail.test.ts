import { eventually, startShorthop } from '@shorthop/testing';

let shorthop;
beforeAll(async () => (shorthop = await startShorthop()));
afterAll(() => shorthop.stop());

const auth = (call, body) => shorthop.anonymous.post(`/auth/${call}`, body);
const isConfirmed = async (account) => (await account.get('/users/me').expect(200)).body.email_verified;

function tokenIn(address, page) {
  return eventually(async () => {
    const texts = (await shorthop.mailsTo(address)).map(({ text }) => text).join('\n');
    return texts.split(`${shorthop.url}/app/${page}#token=`)[1].split(/\s/)[0];
  });
}

/** Mail leaves in order, so once a later one has come, any earlier one has too. */
async function settledMailsTo(address) {
  await tokenIn((await shorthop.account()).email, 'confirm');
  return shorthop.mailsTo(address);
}

it('confirms an address with a token that works once, and again after the address changes', async () => {
  const account = await shorthop.account();
  const token = await tokenIn(account.email, 'confirm');
  expect(await isConfirmed(account)).toBe(false);
  await auth('verify-email', { token }).expect(204);
  expect(await isConfirmed(account)).toBe(true);
  expect((await auth('verify-email', { token }).expect(400)).body.field).toBe('token');

  await account
    .patch('/users/me', { email: 'moved@example.com', current_password: account.password })
    .expect(200);
  expect(await isConfirmed(account)).toBe(false);
  await auth('verify-email', { token: await tokenIn('moved@example.com', 'confirm') }).expect(204);
  expect(await isConfirmed(account)).toBe(true);
  expect(shorthop.logs()).not.toContain(token);
});

it('resets a password once, which ends every session', async () => {
  const account = await shorthop.account();
  await auth('forgot-password', { email: account.email.toUpperCase() })
    .set('Host', 'elsewhere.example')
    .expect(202);
  const token = await tokenIn(account.email, 'reset-password');
  await account.get('/users/me').expect(200);

  await auth('reset-password', { token, password: 'short' }).expect(400);
  await auth('reset-password', { token, password: 'a new password' }).expect(204);
  await auth('reset-password', { token, password: 'a third password' }).expect(400);
  await account.get('/users/me').expect(401);
  await auth('refresh', { refresh_token: account.refreshToken }).expect(401);
  await auth('sign-in', { email: account.email, password: account.password }).expect(401);
  const { body } = await auth('sign-in', { email: account.email, password: 'a new password' }).expect(200);
  expect(body.email_verified).toBe(true);
});

it('answers the same for an unknown address, and sends it nothing', async () => {
  await auth('forgot-password', { email: 'nobody@example.com' }).expect(202);
  expect(await settledMailsTo('nobody@example.com')).toEqual([]);
});

it('sends an address three confirmations and five resets a day, with nothing in them that anyone typed', async () => {
  const email = 'flooded@example.com';
  await auth('sign-up', {
    firstname: 'Visit spam.example',
    lastname: 'spam',
    email,
    password: 'a good password',
  }).expect(201);
  const session = shorthop.as((await auth('sign-in', { email, password: 'a good password' })).body.jwt);
  for (let round = 0; round < 6; round++) {
    await session.post('/auth/resend-verification').expect(round < 2 ? 202 : 429);
    await auth('forgot-password', { email }).expect(202);
  }
  const mails = await settledMailsTo(email);
  expect(mails).toHaveLength(3 + 5);
  expect(JSON.stringify(mails)).not.toContain('spam');
  await auth('reset-password', {
    token: await tokenIn(email, 'reset-password'),
    password: 'a new password',
  }).expect(204);
});
