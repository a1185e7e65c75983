import { eventually, startShorthop, userAgents } from '@shorthop/testing';
import { parse } from 'csv-parse/sync';
import supertest from 'supertest';

const LISTS = ['countries', 'referrers', 'devices', 'browsers', 'systems'];
const instagram = userAgents.iphone.replace(
  /Version.*/,
  'Mobile/15E148 Instagram 390.0.0.28.85 (iPhone16,2; iOS 18_5)',
);
let shorthop, owner;

beforeAll(async () => {
  shorthop = await startShorthop({ settings: { DOMAINS: 'go.example' } });
  owner = await shorthop.account();
});
afterAll(() => shorthop.stop());

let created = 0;
async function create(fields, account = owner) {
  const long_url = `https://example.com/${++created}`;
  return (await account.post('/links', { long_url, ...fields }).expect(201)).body;
}

const click = (code, headers = {}) => shorthop.visit(`/${code}`).set(headers).expect(302);
const byName = (list) => Object.fromEntries(list.map(({ name, clicks }) => [name, clicks]));
const sumOf = (list) => list.reduce((sum, { clicks }) => sum + clicks, 0);

/** The statistics at this path, once they show these totals. */
function counted(path, totals, account = owner) {
  return eventually(async () => {
    const { body } = await account.get(path).expect(200);
    expect(body).toMatchObject(totals);
    for (const list of ['series', ...LISTS]) expect([list, sumOf(body[list])]).toEqual([list, body.clicks]);
    return body;
  });
}

test('a link without clicks has thirty empty days', async () => {
  const { code } = await create();
  const { series, countries } = await counted(`/links/${code}/stats`, { clicks: 0, bots: 0 });
  expect([series.length, countries]).toEqual([30, []]);
});

test('HEAD, a prefetch and a link preview are bots, and a browser is a click', async () => {
  const { code } = await create();
  await supertest(shorthop.url).head(`/${code}`).set('User-Agent', userAgents.desktop).expect(302);
  await click(code, { 'Sec-Purpose': 'prefetch;prerender' });
  await click(code, { 'User-Agent': userAgents.whatsApp });
  await shorthop.visit(`/${code}+`).expect(200);
  await shorthop.anonymous.get(`/lookup/${code}`).expect(200);
  await click(code);

  await counted(`/links/${code}/stats`, { clicks: 1, bots: 3 });
  await eventually(async () => expect((await owner.get(`/links/${code}`)).body.clicks).toBe(1));
});

test('a referrer with a semicolon is one quoted cell of the CSV', async () => {
  const { code } = await create();
  await click(code, { Referer: 'https://a;=1+1;/' });
  await counted(`/links/${code}/stats`, { clicks: 1 });
  expect((await owner.get(`/links/${code}/stats?format=csv`)).text).toContain('referrer,"a;=1+1;",1');
});

describe('a link with varied visitors', () => {
  let path;

  beforeAll(async () => {
    const { code } = await create();
    path = `/links/${code}/stats`;
    await click(code, { 'X-Forwarded-For': '8.8.8.8', Referer: 'https://News.example/story?id=1' });
    await click(code, {
      'X-Forwarded-For': '2001:638::1',
      'User-Agent': instagram,
      Referer: 'https://news.example/',
    });
    await click(code, {
      'X-Forwarded-For': '::ffff:8.8.4.4',
      'User-Agent': userAgents.android,
      Referer: 'https://=1+1.example/',
    });
    await click(code, { Referer: '<script>alert(1)</script>' });
    await click(code);
    await click(code, { 'X-Forwarded-For': '133.11.0.1', 'User-Agent': 'curl/8.5.0' });
    await counted(path, { clicks: 5, bots: 1 });
  });

  test('is broken down by country, referrer, device, browser and system', async () => {
    const { body } = await owner.get(path);
    expect(LISTS.map((list) => byName(body[list]))).toEqual([
      { US: 2, DE: 1, unknown: 2 },
      { 'news.example': 2, '=1+1.example': 1, unknown: 1, direct: 1 },
      { desktop: 3, phone: 2 },
      { Chrome: 4, Instagram: 1 },
      { Windows: 3, iOS: 1, Android: 1 },
    ]);
    expect(shorthop.logs()).not.toContain('8.8.8.8');
  });

  test('has its clicks in the hours of the zone asked for, and in no other range', async () => {
    const { series } = await counted(`${path}?interval=hour&tz=Asia/Kathmandu`, { clicks: 5 });
    expect(series).toHaveLength(30 * 24);
    const { start } = series.findLast(({ clicks }) => clicks > 0);
    expect(start).toMatch(/:00:00\+05:45$/);
    expect(Math.abs(Date.now() - Date.parse(start))).toBeLessThan(2 * 3_600_000);
    await counted(`${path}?from=2020-01-01&to=2020-02-01T00:00:00%2B01:00`, { clicks: 0, bots: 0 });
  });

  test('downloads as CSV whose cells stay text', async () => {
    const { text } = await owner
      .get(`${path}?format=csv`)
      .expect(200)
      .expect('Content-Type', /^text\/csv/)
      .expect('Content-Disposition', /attachment/);
    const rows = parse(text);
    expect(rows.slice(0, 3)).toEqual([
      ['section', 'name', 'clicks'],
      ['total', 'clicks', '5'],
      ['total', 'bots', '1'],
    ]);
    expect(rows).toContainEqual(['country', 'US', '2']);
    expect(rows).toContainEqual(['referrer', "'=1+1.example", '1']);
    expect(rows.filter(([section]) => section === 'series')).toHaveLength(30);
  });

  test.each([
    ['tz=Mars/Olympus', 'tz', /time zone/],
    ['from=2030-02-01&to=2030-01-01', 'from', /before/],
    ['from=2020-01-01&to=2030-01-01&interval=hour', 'interval', /too many intervals/],
    ['from=2030-02-30', 'from', /real date/],
    ['to=2030-01-01T09:00:00', 'to', /offset/],
    ['interval=fortnight', 'interval', /hour/],
  ])('refuses %s, as does the account', async (query, field, detail) => {
    for (const asked of [path, '/stats']) {
      const { body } = await owner.get(`${asked}?${query}`).expect(400);
      expect(body).toMatchObject({ code: 'invalid_request', field, detail: expect.stringMatching(detail) });
    }
  });
});

test('the same code on two domains is counted apart', async () => {
  await create({ alias: 'twin' });
  await create({ alias: 'twin', domain: 'go.example' });
  await click('twin', { Host: 'go.example' });
  await click('TWIN', { Host: 'go.example' });
  await click('twin');
  await counted('/links/twin/stats?domain=go.example', { clicks: 2 });
  await counted('/links/twin/stats', { clicks: 1 });
});

test('each destination of rules and of a split has its clicks', async () => {
  const ruled = await create({ rules: [{ when: { system: ['iOS'] }, long_url: 'https://example.com/ios' }] });
  await click(ruled.code, { 'User-Agent': userAgents.iphone });
  await click(ruled.code);
  const { destinations } = await counted(`/links/${ruled.code}/stats`, { clicks: 2 });
  expect(byName(destinations)).toEqual({ 'https://example.com/ios': 1, default: 1 });

  const split = await create({
    split: ['a', 'b'].map((page) => ({ long_url: `https://example.com/${page}`, weight: 1 })),
  });
  const served = {};
  for (let visit = 0; visit < 12; visit++) {
    const { location } = (await click(split.code)).headers;
    served[location] = (served[location] ?? 0) + 1;
  }
  expect(byName((await counted(`/links/${split.code}/stats`, { clicks: 12 })).destinations)).toEqual(served);
});

test('an anonymous link is read with its token, and a deleted one keeps its figures but gains none', async () => {
  const { code, manage_token } = await create({}, shorthop.anonymous);
  const manager = shorthop.as(manage_token);
  await click(code);
  await manager.delete(`/links/${code}`).expect(204);
  await shorthop.visit(`/${code}`).expect(410);
  await counted(`/links/${code}/stats`, { clicks: 1 }, manager);
  await owner.get(`/links/${code}/stats`).expect(403);
  await shorthop.anonymous.get(`/links/${code}/stats`).expect(401);
});

test("an account's statistics add up its own links, and rank them", async () => {
  const account = await shorthop.account();
  const [quiet, busy] = [await create({}, account), await create({ title: 'Busy' }, account)];
  await create({}, account);
  for (const { code } of [await create(), quiet, busy, busy])
    await click(code, { 'X-Forwarded-For': '8.8.8.8' });

  const { countries, top_links } = await counted(
    '/stats?tz=Australia/Lord_Howe',
    { clicks: 3, top_links: [{ clicks: 2 }, { clicks: 1 }] },
    account,
  );
  expect(byName(countries)).toEqual({ US: 3 });
  expect(top_links).toMatchObject(
    [busy, quiet].map(({ code, short_url, long_url, title }) => ({ code, short_url, long_url, title })),
  );
  expect(parse((await account.get('/stats?format=csv')).text)).toContainEqual(['link', busy.short_url, '2']);
});

test('a clean stop loses no click', async () => {
  const { code } = await create();
  await Promise.all(Array.from({ length: 20 }, () => click(code)));
  await shorthop.halt();
  await shorthop.resume();
  await counted(`/links/${code}/stats`, { clicks: 20 });
}, 180_000);
