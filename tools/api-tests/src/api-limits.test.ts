import { gzipSync } from 'node:zlib';
import { startShorthop } from '@shorthop/testing';
import { solvedChallenge } from './solve-challenge';

const smallLimits = [
  'SIGN_IN_FAILURES',
  'SIGN_UPS',
  'MAIL_REQUESTS',
  'PASSWORD_CHECKS',
  'CHECKS',
  'REPORTS',
  'QR_CODES',
  'CHALLENGES',
];
const settings = {
  RATE_LIMITS: 'on',
  RATE_LIMIT_CHALLENGED_CREATES: '12',
  RATE_LIMIT_ACCOUNT_CREATES: '20',
  RATE_LIMIT_SIGN_INS: '6',
  RATE_LIMIT_LINK_MISSES: '5',
  ...Object.fromEntries(smallLimits.map((name) => [`RATE_LIMIT_${name}`, '3'])),
};

let shorthop;
let account;
let other;
let link;
const newLink = { long_url: 'https://example.com/' };
beforeAll(async () => {
  shorthop = await startShorthop({ settings });
  [account, other] = [await shorthop.account(), await shorthop.account()];
  link = (await shorthop.anonymous.post('/links', newLink).expect(201)).body;
});
afterAll(() => shorthop.stop());

let addresses = 0;
const newAddress = () => ({ 'X-Forwarded-For': `203.0.113.${++addresses}` });

async function expectRefusal(call, code = 'rate_limited') {
  const { body, headers } = await call.expect(429);
  expect(body.code).toBe(code);
  expect(Number(headers['retry-after'])).toBeGreaterThan(0);
}

describe('anonymous creates', () => {
  const create = (from, challenge) => shorthop.anonymous.post('/links', { ...newLink, challenge }).set(from);
  const statusesOf = async (calls) => (await Promise.all(calls)).map(({ status }) => status).sort();

  it('need a challenge past ten a minute, each solution once, up to a ceiling', async () => {
    const solutions = [];
    for (let solved = 0; solved < 3; solved++) solutions.push(await solvedChallenge(shorthop.anonymous));
    const from = newAddress();
    for (let made = 0; made < 10; made++) await create(from).expect(201);

    await expectRefusal(create(from), 'challenge_required');
    await expectRefusal(create(from, 'made up'), 'challenge_required');
    await create(from, solutions[0]).expect(201);
    await expectRefusal(create(from, solutions[0]), 'challenge_required');
    await create(from, solutions[1]).expect(201);
    await expectRefusal(create(from, solutions[2]));
    await create(newAddress()).expect(201);
    await account.post('/links', newLink).set(from).expect(201);
  });

  it('count a large body even when it is refused', async () => {
    const from = newAddress();
    for (let sent = 0; sent < 10; sent++) await create(from).expect(201);
    for (let sent = 0; sent < 2; sent++)
      await expectRefusal(create(from, 'x'.repeat(70_000)), 'challenge_required');
    await expectRefusal(create(from));
  });

  it('count an IPv6 /64 as one address, also when sent at once', async () => {
    const calls = Array.from({ length: 14 }, (_, host) =>
      create({ 'X-Forwarded-For': `2001:db8:0:1::${host + 1}` }),
    );
    expect(await statusesOf(calls)).toEqual([...Array(10).fill(201), ...Array(4).fill(429)]);
  });
});

it('counts each link of a bulk call, however the body is encoded', async () => {
  const bodyOf = (count) => JSON.stringify({ links: Array(count).fill(newLink) });
  const bulk = (body, headers = {}) =>
    other
      .post('/links/bulk')
      .type('json')
      .set(headers)
      .serialize((bytes) => bytes)
      .send(body);
  await bulk(bodyOf(15)).expect(200);
  await expectRefusal(bulk(bodyOf(6)));
  await expectRefusal(bulk(`\uFEFF${bodyOf(6)}`));
  await expectRefusal(bulk(gzipSync(bodyOf(6)), { 'Content-Encoding': 'gzip' }));
  await bulk(Buffer.from(bodyOf(6), 'utf16le'), {
    'Content-Type': 'application/json; charset=utf-16le',
  }).expect(400);
  await bulk(gzipSync(bodyOf(5)), { 'Content-Encoding': 'gzip' }).expect(200);
  await expectRefusal(other.post('/links', newLink));
});

describe('sign-in', () => {
  const signIn = (from, email, password = 'not the password') =>
    shorthop.anonymous.post('/auth/sign-in', { email, password }).set(from);

  it('stops guesses at one email without locking its owner out', async () => {
    const [guesser, owner] = [newAddress(), newAddress()];
    for (let guess = 0; guess < 3; guess++) await signIn(guesser, account.email).expect(401);
    await expectRefusal(signIn(guesser, account.email.toUpperCase(), account.password));
    await signIn(guesser, other.email, other.password).expect(200);
    for (let time = 0; time < 4; time++) await signIn(owner, account.email, account.password).expect(200);
  });

  it('stops guesses at many emails', async () => {
    const from = newAddress();
    for (let guess = 0; guess < 6; guess++) await signIn(from, `${guess}@example.com`).expect(401);
    await expectRefusal(signIn(from, 'another@example.com'));
  });
});

it.each([
  [
    'sign-ups',
    409,
    () =>
      shorthop.anonymous.post('/auth/sign-up', {
        firstname: 'A',
        lastname: 'B',
        email: account.email,
        password: account.password,
      }),
  ],
  [
    'reset mails',
    202,
    () => shorthop.anonymous.post('/auth/forgot-password', { email: 'nobody@example.com' }),
  ],
  ['password checks', 401, () => account.delete('/users/me', { password: 'not the password' })],
  ['destination checks', 200, () => shorthop.anonymous.post('/checks', newLink)],
  ['reports', 202, () => shorthop.anonymous.post('/reports', { short_url: link.short_url, reason: 'Spam' })],
  ['QR codes', 200, () => shorthop.as(link.manage_token).get(`/links/${link.code}/qr`)],
  ['challenges', 200, () => shorthop.anonymous.get('/challenge')],
])('limits %s', async (_what, status, call) => {
  const from = newAddress();
  for (let made = 0; made < 3; made++) await call().set(from).expect(status);
  await expectRefusal(call().set(from));
});

it('lets an account check as many destinations as it may shorten', async () => {
  for (let made = 0; made < 20; made++) await other.post('/checks', newLink).expect(200);
  await expectRefusal(other.post('/checks', newLink));
});

it('limits guesses at codes through the API, but never calls on your own links', async () => {
  const from = newAddress();
  const [anonymous, owned] = await Promise.all(
    [shorthop.anonymous, await shorthop.account()].map(async (client) => {
      const { code, manage_token } = (await client.post('/links', newLink).set(from).expect(201)).body;
      return { code, client: manage_token ? shorthop.as(manage_token) : client };
    }),
  );
  for (const { code, client } of [anonymous, owned]) {
    for (let read = 0; read < 8; read++) await client.get(`/links/${code}`).set(from).expect(200);
    const guess = (known) => client.get(`/links/${known ? link.code : 'unknown0'}/history`).set(from);
    const guesses = await Promise.all(Array.from({ length: 8 }, (_, index) => guess(index % 2)));
    expect(guesses.filter(({ status }) => status === 429)).toHaveLength(3);

    await expectRefusal(guess(true));
    const wordsFor = async (known) => (await guess(known).expect(429)).text.replace(/\d+ s/, '');
    expect(await wordsFor(true)).toBe(await wordsFor(false));
    await client.patch(`/links/${code}`, { ttl: 60 }).set(from).expect(200);
  }
});

it('counts a report of an unknown link, and past the limit does not tell whether a link exists', async () => {
  const from = newAddress();
  const report = (short_url) => shorthop.anonymous.post('/reports', { short_url, reason: 'Spam' }).set(from);
  for (let guess = 0; guess < 3; guess++) await report(`${shorthop.url}/unknown${guess}`).expect(404);
  await expectRefusal(report(`${shorthop.url}/unknown3`));
  await expectRefusal(report(link.short_url));
});
