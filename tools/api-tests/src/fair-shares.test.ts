import { mkdtempSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { request as startRequest } from 'node:http';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, startShorthop } from '@shorthop/testing';
import supertest from 'supertest';

const long_url = 'https://example.com/';
const scratch = mkdtempSync(join(tmpdir(), 'shorthop-clock-'));
const offsetFile = join(scratch, 'offset');
let shorthop, greedy, other;

function stepClock(offsetMs) {
  writeFileSync(`${offsetFile}.new`, String(offsetMs));
  renameSync(`${offsetFile}.new`, offsetFile);
}

beforeAll(async () => {
  stepClock(0);
  const script = `
    import { readFileSync } from 'node:fs';
    const now = Date.now;
    Date.now = () => now() + Number(readFileSync(${JSON.stringify(offsetFile)}));`;
  shorthop = await startShorthop({
    settings: { RATE_LIMITS: 'on', RATE_LIMIT_EDITS: '60' },
    env: { NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(script)}` },
  });
  [greedy, other] = [await shorthop.account(), await shorthop.account()];
});
afterAll(async () => {
  await shorthop.stop();
  rmSync(scratch, { recursive: true });
});

const create = async (account, link) => (await account.post('/links', link).expect(201)).body.code;

/** How many of a crowd's calls were still unanswered when a call that came after all of them was answered. */
async function overtaken(crowd, latecomer) {
  let open = crowd.length;
  const answers = crowd.map((call) => call.then(() => (open -= 1)));
  await Promise.race(answers);
  await latecomer();
  const left = open;
  await Promise.all(answers);
  return left;
}

it('signs someone in ahead of an address that has queued many passwords', async () => {
  const signIn = (address, body) =>
    shorthop.anonymous.post('/auth/sign-in', body).set('X-Forwarded-For', address);
  const guesses = Array.from({ length: 10 }, (_, index) =>
    signIn('203.0.113.1', { email: `nobody${index}@example.com`, password: 'a wrong guess' }).expect(401),
  );
  const { email, password } = other;
  expect(
    await overtaken(guesses, () => signIn('203.0.113.2', { email, password }).expect(200)),
  ).toBeGreaterThan(0);
});

it("checks a link's password ahead of an address that has queued many", async () => {
  const code = await create(other, { long_url, password: 'sesame' });
  const post = (address, password) =>
    supertest(shorthop.url).post(`/${code}`).set('X-Forwarded-For', address).type('form').send({ password });
  let checked = 0;
  const guesses = Array.from({ length: 10 }, (_, index) =>
    post('203.0.113.3', `guess ${index}`).then(() => (checked += 1)),
  );
  await Promise.race(guesses);
  await post('203.0.113.4', 'sesame').expect(303);
  expect(checked).toBeLessThan(10);
  await Promise.all(guesses);
});

it('takes an import while sixteen other uploads have stalled', async () => {
  const stallers = [greedy, ...(await Promise.all(Array.from({ length: 5 }, () => shorthop.account())))];
  const refusals = [];
  const uploads = stallers.flatMap(({ jwt }) =>
    Array.from({ length: 4 }, () => {
      const upload = startRequest(`${shorthop.url}/api/v1/imports`, {
        method: 'POST',
        headers: { authorization: `Bearer ${jwt}`, 'content-length': 1_000_000 },
      });
      upload.on('response', ({ statusCode }) => refusals.push(statusCode)).on('error', () => undefined);
      upload.write('URL\n');
      return upload;
    }),
  );
  try {
    // Each account's fourth is refused, which shows that its other three are open.
    await eventually(async () => expect(refusals.length).toBeGreaterThanOrEqual(6));
    await other.post('/imports').type('csv').send('URL\nhttps://example.com/imported\n').expect(200);
    expect(refusals).toEqual(Array(6).fill(429));
  } finally {
    for (const upload of uploads) upload.destroy();
  }
  await eventually(() => greedy.post('/imports').type('csv').send('URL\nhttps://example.com/\n').expect(200));
});

it.each([
  ['in all', { links: Array(300_000).fill({}) }],
  ['in one item', { links: [{ long_url, tags: Array(30_000).fill(0) }] }],
])('refuses a bulk body with too many values %s before parsing it', async (where, body) => {
  const { body: problem } = await greedy.post('/links/bulk', body).expect(400);
  expect(problem).toMatchObject({ field: 'body', detail: expect.stringContaining(`values ${where}`) });
});

it('takes the largest link that the schema allows', async () => {
  const each = (name) => Array(250).fill(name);
  const when = { country: each('GB'), device: each('phone'), system: each('iOS'), language: each('de') };
  await greedy
    .post('/links/bulk', { links: [{ long_url, rules: Array(20).fill({ when, long_url }) }] })
    .expect(200);
  await greedy
    .post('/links', { long_url, title: 'one', rules: Array(20).fill({ when, long_url }) })
    .expect(201);
});

it('limits edits by number and by size, for each account apart', async () => {
  const [mine, theirs] = [
    await create(greedy, { long_url: `${long_url}a` }),
    await create(other, { long_url: `${long_url}a` }),
  ];
  const rules = Array(20).fill({ when: { country: ['GB'] }, long_url: long_url + 'x'.repeat(8000) });
  for (const title of ['first', 'second']) await greedy.patch(`/links/${mine}`, { title, rules }).expect(200);
  const links = Array(2).fill({ code: mine });
  await greedy.post('/links/bulk-edit', { links, set: { rules: rules.slice(0, 12) } }).expect(429);
  const { body } = await greedy.patch(`/links/${mine}`, { title: 'third', rules }).expect(429);
  expect(body.detail).toMatch(
    /^Too many edits: the limit is 60 a minute\. Try again in \d+ (seconds?|minute)\.$/,
  );
  await other.patch(`/links/${theirs}`, { title: 'still fine', rules }).expect(200);
});

it('answers every one of many reads sent at once', async () => {
  await Promise.all(Array.from({ length: 30 }, () => other.get('/links?limit=1').expect(200)));
});

it('limits no visitor because the system clock was set back', async () => {
  const code = await create(other, { long_url: `${long_url}clock` });
  await shorthop.visit(`/${code}`).expect(302);
  stepClock(-3_600_000);
  await shorthop.visit(`/${code}`).expect(302);
});
