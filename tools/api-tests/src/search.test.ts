import { sharedShorthop } from '@shorthop/testing';

let shorthop, owner, links;
// Not on an `example` host: "go.example" would then also find any link whose random code starts with "go".
const to = (path) => `https://de.wiki.test/${path}`;

beforeAll(async () => {
  shorthop = sharedShorthop();
  owner = await shorthop.account();
  const wanted = {
    menu: { title: 'Spring lunch menu', tags: ['cafe', 'print'] },
    city: { long_url: to('wiki/Köln'), tags: ['print'], ttl: 3600 },
    report: { long_url: to('Annual Report.pdf'), domain: 'go.example', alias: 'Bericht-2031' },
    tokyo: { long_url: to('東京都') },
    rule: { rules: [{ when: { country: ['FR'] }, long_url: to('winter') }] },
    split: { split: [{ long_url: to('winter'), weight: 1 }] },
  };
  links = {};
  for (const [name, fields] of Object.entries(wanted))
    links[name] = (await owner.post('/links', { long_url: to('page'), ...fields }).expect(201)).body;
});

async function namesFor(query) {
  const { body } = await owner.get('/links').query(query).expect(200);
  expect(body).toMatchObject({ total: body.links.length, total_capped: false });
  return body.links.map(({ code }) => Object.keys(links).find((name) => links[name].code === code)).sort();
}

test.each([
  [{ q: 'spring menu' }, ['menu']],
  [{ q: 'lunch cafe' }, ['menu']],
  [{ q: 'köln' }, ['city']],
  [{ q: 'Annual Report' }, ['report']],
  [{ q: '東京' }, ['tokyo']],
  [{ q: 'winter' }, ['rule', 'split']],
  [{ q: 'inter' }, []],
  [{ q: 'go.example' }, ['report']],
  [{ q: 'go.example winter' }, []],
  [{ tag: 'print' }, ['city', 'menu']],
  [{ tag: ['print', 'cafe'] }, ['menu']],
  [{ domain: 'GO.example' }, ['report']],
  [{ domain: 'go.example', q: 'winter' }, []],
  [{ expires_before: new Date(Date.now() + 86_400_000).toISOString(), status: 'active' }, ['city']],
])('%j finds %j', async (query, names) => {
  expect(await namesFor(query)).toEqual(names);
});

test('every link is found by its short URL, with or without the scheme', async () => {
  for (const [name, { short_url }] of Object.entries(links)) {
    for (const q of [short_url, short_url.replace('http://', '')])
      expect(await namesFor({ q })).toEqual([name]);
  }
});

test('every page has the total of all pages', async () => {
  const first = (await owner.get('/links?limit=4').expect(200)).body;
  const second = (await owner.get('/links').query({ limit: 4, cursor: first.next_cursor }).expect(200)).body;
  expect([first, second].map(({ links, total }) => [links.length, total])).toEqual([
    [4, 6],
    [2, 6],
  ]);
});

test('names the filter that it cannot use', async () => {
  for (const query of [{ domain: 'other.example' }, { tag: Array(21).fill('x') }, { expires_before: 'soon' }])
    expect((await owner.get('/links').query(query).expect(400)).body.field).toBe(Object.keys(query)[0]);
});

describe('large links', () => {
  const rulesOf = (mark) =>
    Array.from({ length: 20 }, (_, n) => ({
      when: { country: ['FR'] },
      long_url: to(`${mark}/${n}/${'x'.repeat(8000)}`),
    }));

  async function pagesOf(client, path, next) {
    const pages = [];
    for (let query = {}; query; query = next(pages.at(-1))) {
      const { body, text } = await client.get(path).query(query).expect(200);
      expect(text.length).toBeLessThan(5_000_000);
      pages.push(body);
    }
    return pages;
  }

  test('come in pages of a bounded size, as do their histories', async () => {
    const hoarder = await shorthop.account();
    const bodies = Array.from({ length: 18 }, (_, n) => ({ long_url: to(n), rules: rulesOf(n) }));
    await hoarder.post('/links/bulk', { links: bodies }).expect(200);
    const { results } = (await hoarder.post('/links/bulk', { links: bodies }).expect(200)).body;
    const listed = await pagesOf(
      hoarder,
      '/links?limit=500',
      ({ next_cursor: cursor }) => cursor && { cursor },
    );
    expect(new Set(listed.flatMap((page) => page.links.map(({ code }) => code))).size).toBe(36);

    const path = `/links/${results[0].link.code}`;
    for (let n = 0; n < 17; n++) await hoarder.patch(path, { rules: rulesOf(`edit${n}`) }).expect(200);
    const history = await pagesOf(
      hoarder,
      `${path}/history`,
      ({ next_before: before }) => before && { before },
    );
    expect(history.flatMap(({ changes }) => changes.map(({ version }) => version))).toEqual(
      Array.from({ length: 18 }, (_, n) => 18 - n),
    );
  });
});
