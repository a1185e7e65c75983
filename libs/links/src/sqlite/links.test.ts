import { mkdtempSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { openDatabase, openUnusedSpace } from '@shorthop/platform/sqlite';
import { aLink, edit, linkStoreContract, purge } from '../link-store.contract';
import { openSqliteLinks, openSqliteRouteStore } from '../sqlite';
import { tokensOf } from './word-index';

const cleanUps = [];
afterAll(() => cleanUps.forEach((cleanUp) => cleanUp()));
afterEach(() => jest.restoreAllMocks());

function open() {
  const dataDir = mkdtempSync(join(tmpdir(), 'shorthop-links-'));
  // The reader first, as a server may do it.
  const routes = openSqliteRouteStore(dataDir);
  const { stores, datasets, close } = openSqliteLinks(dataDir);
  cleanUps.push(routes.close, close, () => rmSync(dataDir, { recursive: true }));
  return { store: stores, routes, dataset: datasets[0], dataDir };
}

linkStoreContract(open);

test('a route that was read before is read anew after an edit or a purge', async () => {
  const { store, routes } = open();
  const link = aLink({ longUrl: 'https://example.com/first' });
  const destination = async () => (await routes.routes([link.id]))[0]?.longUrl;
  expect(await destination()).toBeUndefined();
  await store.insert([link]);
  expect(await destination()).toBe('https://example.com/first');

  const edited = edit(link, { longUrl: 'https://example.com/second' });
  await store.replace([edited]);
  expect(await destination()).toBe('https://example.com/second');
  await store.replace([purge(edited.link)]);
  expect(await destination()).toBeNull();
});

test.each([1, 2])(
  'no file holds the text of purged links once unused space is cleared (seed %i)',
  async (seed) => {
    const { store, dataDir } = open();
    const space = openUnusedSpace(join(dataDir, 'links.db'));
    const database = openDatabase(join(dataDir, 'links.db'));
    cleanUps.unshift(space.close, () => database.close());
    const filesHold = (text) =>
      readdirSync(dataDir).some((name) => readFileSync(join(dataDir, name)).includes(text));
    let state = seed;
    const below = (limit) => (state = (state * 48_271) % 2_147_483_647) % limit;
    // A few run over into overflow pages, which have no gap and must be left alone.
    const urlOf = (word) => `https://${word}.example/${'-'.repeat(below(50) ? below(300) : below(8000))}`;
    // Scattered ids and times make pages split, which moves text about.
    const links = Array.from({ length: 3000 }, (_, n) => {
      const word = n % 3 ? 'secret' : 'public';
      const text = { longUrl: urlOf(word), title: word, tags: [word] };
      return aLink({ id: `/${below(1e6)}-${n}`, createdAt: below(1e6), ownerId: 'owner', ...text });
    });
    for (let start = 0; start < links.length; start += 500)
      await store.insert(links.slice(start, start + 500));
    const edits = links.map((link) => edit(link, { longUrl: urlOf(link.title) }));
    await store.replace(edits);
    const linksOf = (word) => edits.map(({ link }) => link).filter(({ title }) => title === word);
    await store.replace(linksOf('secret').map((link) => purge(link)));
    // If this fails, the seed no longer makes SQLite leave a copy behind, and the test would prove nothing.
    expect(filesHold('secret')).toBe(true);

    const kept = linksOf('public');
    const clearing = space.clear();
    // Writes during and after the clearing must neither be harmed nor bring the old bytes back.
    for (const [n, link] of kept.slice(0, 100).entries()) {
      const change = edit(link, { longUrl: urlOf('public') });
      await store.replace([change]);
      kept[n] = change.link;
    }
    await clearing;
    const later = kept.map((link) => edit(link, { title: 'later' }));
    await store.replace(later);
    expect([filesHold('secret'), filesHold('public')]).toEqual([false, true]);
    expect(database.pragma('integrity_check', { simple: true })).toBe('ok');
    const stored = await store.get(kept.map(({ id }) => id));
    expect(stored.map(({ longUrl }) => longUrl)).toEqual(kept.map(({ longUrl }) => longUrl));
  },
  120_000,
);

test('a word that was edited away or purged is no key of an index page, and every other is still found', async () => {
  const { store, dataDir } = open();
  const wordOf = (n) => `${n % 7}${n}${n % 2 ? 'é' : 'k'}${'z'.repeat(n % 20)}`;
  const titleOf = (n) => `${wordOf(n)} ${n % 2 ? 'gone' : 'kept'}${n}`;
  const links = Array.from({ length: 900 }, (_, n) => aLink({ ownerId: 'owner', title: titleOf(n) }));
  // Many transactions make many segments, and merges among them.
  for (let start = 0; start < links.length; start += 30) await store.insert(links.slice(start, start + 30));
  const database = openDatabase(join(dataDir, 'links.db'));
  cleanUps.unshift(() => database.close());
  const keysToErase = database.prepare("SELECT term FROM link_words_idx WHERE CAST(term AS TEXT) LIKE '0g%'");
  expect(keysToErase.all()).not.toEqual([]);

  const changes = links.flatMap((link, n) => [[], purge(link), [], edit(link, { title: null })][n % 4]);
  for (let start = 0; start < changes.length; start += 30)
    await store.replace(changes.slice(start, start + 30));
  expect(keysToErase.all()).toEqual([]);
  database.exec("INSERT INTO link_words (link_words) VALUES ('integrity-check')");
  for (const n of links.keys()) {
    const search = titleOf(n)
      .split(' ')
      .map((word) => ({ word, domains: [] }));
    const { total } = await store.count({ ownerId: 'owner', status: 'any', now: 0, search });
    expect([n, total]).toEqual([n, n % 2 ? 0 : 1]);
  }
});

test('purges that take long let other calls run in between, and keep their outcomes in order', async () => {
  const { store } = open();
  const links = Array.from({ length: 6 }, () => aLink({ ownerId: 'owner' }));
  await store.insert(links);
  const purges = links.map(purge).with(4, { ...purge(links[4]), replaces: 'an older write' });
  let now = performance.now();
  jest.spyOn(performance, 'now').mockImplementation(() => (now += 100));

  const purging = Promise.all([store.replace(purges.slice(0, 3)), store.replace(purges.slice(3))]);
  const totals = new Set([6]);
  for (let turn = 0; turn < 100 && !totals.has(1); turn++) {
    await new Promise(setImmediate);
    totals.add((await store.count({ ownerId: 'owner', status: 'any', now: 0 })).total);
  }
  expect(await purging).toEqual([
    [true, true, true],
    [true, false, true],
  ]);
  expect([...totals]).toEqual([6, 5, 4, 3, 2, 1]);
});

test('the word index gets each prefix once, in whole characters', () => {
  const title = 'cart car cat 𐌰𐌲 𐌰𐌱 𐌱 abcdefghijklmnopq abcdefghijklmnop';
  const tokens = tokensOf(aLink({ code: 'ca', title, tags: [], longUrl: 'c:c' }), 'owner');
  const starts = Array.from({ length: 14 }, (_, index) => 'abcdefghijklmn'.slice(0, index + 1));
  const others = 'abcdefghijklmnop abcdefghijklmnopq c ca car cart cat 𐌰 𐌰𐌱 𐌰𐌲 𐌱'.split(' ');
  expect(tokens.filter((token) => !token.includes('·')).sort()).toEqual([...starts, ...others]);
});
