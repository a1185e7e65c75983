import { mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { eventually, mmdbOf, startShorthop, userAgents } from '@shorthop/testing';

const folder = mkdtempSync(join(tmpdir(), 'shorthop-cities-'));
const placeOf = (iso_code, en) => ({ country: { iso_code }, city: { names: { en } } });
const [IN_ZURICH, IN_KYOTO] = ['8.8.8.8', '133.11.0.1'];
let shorthop, owner;

beforeAll(async () => {
  const GEOIP_DB = join(folder, 'cities.mmdb');
  writeFileSync(GEOIP_DB, mmdbOf('Test-City', placeOf('CH', 'Zürich'), placeOf('JP', 'Kyoto')));
  shorthop = await startShorthop({ settings: { GEOIP_DB, COUNTRY_HEADER: 'X-Country' } });
  owner = await shorthop.account();
});
afterAll(async () => {
  await shorthop.stop();
  rmSync(folder, { recursive: true });
});

/** Makes a link, visits it by these paths, and gives its statistics. */
async function statisticsAfter(alias, visits) {
  await owner.post('/links', { long_url: 'https://example.com/', alias }).expect(201);
  for (const [path, address, headers] of visits) {
    await shorthop
      .visit(path)
      .set({ 'X-Forwarded-For': address, ...headers })
      .expect(302);
  }
  return eventually(async () => {
    const { body } = await owner.get(`/links/${alias}/stats`).expect(200);
    expect(body.clicks + body.bots).toBe(visits.length);
    return body;
  });
}

test('a visitor is an address and an agent, however the link is typed', async () => {
  const statistics = await statisticsAfter('menu', [
    ['/menu', IN_ZURICH],
    ['/MENU?qr=1', IN_ZURICH],
    ['/menu', IN_ZURICH, { 'User-Agent': userAgents.iphone }],
    ['/menu', '2001:db8:1:2::1'],
    ['/menu', '2001:db8:1:2:aaaa::2'],
    ['/menu', '2001:db8:1:3::1'],
    ['/menu', IN_KYOTO, { 'User-Agent': 'Mozilla/4.0 (compatible; ms-office; MSOffice 16)' }],
  ]);
  expect(statistics).toMatchObject({
    clicks: 6,
    visitors: 4,
    bots: 1,
    sources: [
      { name: 'link', clicks: 5 },
      { name: 'qr', clicks: 1 },
    ],
  });
});

test("a click has the database's city, unless the proxy names another country", async () => {
  const { cities } = await statisticsAfter('jobs', [
    ['/jobs', IN_ZURICH],
    ['/jobs', IN_ZURICH],
    ['/jobs', IN_ZURICH, { 'X-Country': 'CH' }],
    ['/jobs', IN_KYOTO],
    ['/jobs', IN_KYOTO],
    ['/jobs', IN_KYOTO, { 'X-Country': 'FR' }],
  ]);
  expect(cities.map(({ name, clicks }) => `${name} ${clicks}`)).toEqual(['Zürich 3', 'Kyoto 2', 'unknown 1']);
});
