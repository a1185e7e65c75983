import fc from 'fast-check';
import { statusOf } from './link';
import { unpackLink } from './link-record';
import { routeOf } from './route';

const NOW = 1_800_000_000_000;
let serial = 0;

export function aLink(fields = {}) {
  serial += 1;
  const time = NOW - 1_000_000 + serial;
  const usual = { id: `/code${serial}`, longUrl: `https://example.com/${serial}`, writeId: `write${serial}` };
  return unpackLink({ ...usual, createdAt: time, writtenAt: time, ...fields });
}

export function edit(old, fields = {}) {
  const link = { ...old, version: old.version + 1, writeId: `write${++serial}`, ...fields };
  const change = {
    version: link.version,
    at: new Date(NOW).toISOString(),
    by: old.ownerId,
    action: 'edit',
    from: { long_url: old.longUrl },
    to: { long_url: link.longUrl },
  };
  return { link, replaces: old.writeId, change };
}

export function purge(old) {
  const { id, ownerId, createdAt, version } = old;
  const link = aLink({ id, ownerId, createdAt, version, longUrl: null, deletedAt: NOW, purgedAt: NOW });
  return { link, replaces: old.writeId, change: null };
}

const everyField = () => ({
  id: `go.example/crème-${++serial}`,
  code: `Crème-${serial}`,
  isAlias: true,
  title: '<b>"Menu"</b> 🍋 \u2028 $set',
  tags: ['food', 'Print'],
  passwordHash: 'hash',
  forwardQuery: true,
  rules: [{ when: { country: ['FR'] }, long_url: 'https://rule.example/' }],
  split: [{ long_url: 'https://split.example/', weight: 0.5 }],
  ownerId: 'every-field',
  manageTokenHash: 'token',
  contact: { email: 'a@example.com', tokenHash: 'mailed', confirmed: false },
  reusable: true,
  importedClicks: 88,
  isImportedCode: true,
  requestMark: 'a mark',
  updatedAt: 5,
  updatedBy: null,
  expiresAt: 0,
  deletedAt: 7,
  blockedAt: { admin: 8 },
  threat: { types: ['MALWARE'], expiresAt: 9 },
  purgeAt: NOW + 1,
  remindAt: NOW + 2,
  recheckAt: NOW + 3,
});

const idsOf = (links) => links.map(({ id }) => id);

async function allPages(pageAt) {
  const links = [];
  let cursor;
  do {
    const page = await pageAt(cursor);
    links.push(...page.links);
    cursor = page.nextCursor ?? undefined;
  } while (cursor);
  return links;
}

async function copy(from, to, changedSince) {
  const records = [];
  for await (const page of from.dump(changedSince)) records.push(...JSON.parse(JSON.stringify(page)));
  await to.load(records);
  return records;
}

/** `open` gives a new, empty `{ store, routes, dataset }`. */
export function linkStoreContract(open) {
  let store, routes;
  beforeAll(async () => ({ store, routes } = await open()));
  const list = (ownerId, query = {}, limit = 100) =>
    allPages((cursor) => store.list({ ownerId, status: 'kept', now: NOW, limit, cursor, ...query }));

  describe('writing and reading', () => {
    test('gives back every link and its route as written, in the order asked', async () => {
      const links = [
        aLink(),
        aLink(everyField()),
        aLink({ ownerId: 'a b', expiresAt: NOW }),
        aLink({ createdAt: -5 }),
      ];
      expect(await store.insert(links)).toEqual([true, true, true, true]);
      const ids = ['/unknown', ...idsOf(links), links[0].id];
      expect(await store.get(ids)).toEqual([null, ...links, links[0]]);
      expect(await routes.routes(ids)).toEqual([null, ...[...links, links[0]].map(routeOf)]);
    });

    test('takes empty batches', async () => {
      const answers = [store.get([]), store.insert([]), store.replace([]), routes.routes([])];
      expect(await Promise.all(answers)).toEqual([[], [], [], []]);
    });

    test('tells ids apart by letter case and domain', async () => {
      expect(await store.insert(['/aB', '/Ab', 'go.example/aB'].map((id) => aLink({ id })))).toEqual([
        true,
        true,
        true,
      ]);
    });

    test('gives an id to one of many rivals, and counts a repeated write as a success', async () => {
      const rivals = Array.from({ length: 20 }, () => aLink({ id: '/wanted' }));
      const won = (await Promise.all(rivals.map((link) => store.insert([link])))).flat();
      expect(won.filter(Boolean)).toHaveLength(1);
      expect(await store.insert(rivals)).toEqual(won);
      expect(await store.get(['/wanted'])).toEqual([rivals[won.indexOf(true)]]);
      expect(await store.insert([aLink({ id: '/twice' }), aLink({ id: '/twice' }), aLink()])).toEqual([
        true,
        false,
        true,
      ]);
    });

    test('lets one of several edits of a state win, and keeps only its change', async () => {
      const link = aLink();
      await store.insert([link]);
      const first = edit(link);
      await store.replace([first]);
      const rivals = [1, 2, 3, 4, 5].map((n) =>
        edit(first.link, { longUrl: `https://example.com/rival${n}` }),
      );
      const won = (await Promise.all(rivals.map((rival) => store.replace([rival])))).flat();
      expect(won.filter(Boolean)).toHaveLength(1);
      const winner = rivals[won.indexOf(true)];
      expect(await store.replace([...rivals, edit(aLink())])).toEqual([...won, false]);
      expect(await routes.routes([link.id])).toEqual([routeOf(winner.link)]);
      expect(await store.history(link.id, 100, 10)).toEqual([winner.change, first.change]);
    });

    test('pages a history, which bookkeeping leaves alone and a purge erases', async () => {
      let link = aLink({ ownerId: 'historian' });
      await store.insert([link]);
      for (const isBookkeeping of [false, false, true, false, true, false]) {
        const next = isBookkeeping ? { ...edit(link, { version: link.version }), change: null } : edit(link);
        expect(await store.replace([next])).toEqual([true]);
        link = next.link;
      }
      const versions = async (before, limit) =>
        (await store.history(link.id, before, limit)).map(({ version }) => version);
      expect([await versions(99, 99), await versions(99, 1), await versions(5, 2)]).toEqual([
        [5, 4, 3, 2],
        [5],
        [4, 3],
      ]);

      const tombstone = purge(link);
      await store.replace([tombstone]);
      expect(await versions(99, 99)).toEqual([]);
      expect(await store.get([link.id])).toEqual([tombstone.link]);
      expect(await list('historian', { status: 'any' })).toEqual([]);
      expect(await store.insert([aLink({ id: link.id })])).toEqual([false]);
    });

    test('names what was written since a time', async () => {
      const links = [1, 2, 3].map((ms) => aLink({ writtenAt: NOW + ms }));
      await store.insert(links);
      expect((await routes.writtenSince(NOW + 2, 10)).sort()).toEqual(idsOf(links.slice(1)).sort());
      await store.replace([edit(links[0], { writtenAt: NOW + 4 })]);
      expect(await routes.writtenSince(NOW + 4, 10)).toEqual([links[0].id]);
      expect(await routes.writtenSince(NOW, 2)).toHaveLength(2);
    });
  });

  describe('finding', () => {
    test.each([
      ['crÈme', 'CRÈME brûlée', 'creme'],
      ['STRASSE', 'Straße', 'strase'],
      ['οδος', 'ΟΔΟΣΤΡΩΜΑ', 'οδο'],
      ['привет', 'ПРИВЕТ мир', 'привед'],
      ['é', 'cafe\u0301', 'cafè'],
      ['日本', '東京 日本語', '本日'],
      ['🍋', 'a 🍋', '🎈'],
      ['0%', '50% off', '50 off'],
      ['a_c', 'a_c', 'abc'],
      ['a.*c', 'xa.*c', 'abbc'],
      ['a?c', 'a?c', 'abc'],
      ['[a-c]', 'x[a-c]', 'b'],
      ['"it\'s" (\\', '"it\'s" (\\)', 'its'],
    ])('finds %s in "%s" and not in "%s"', async (text, holds, lacks) => {
      const ownerId = `searcher${++serial}`;
      const links = [
        aLink({ ownerId, title: holds }),
        aLink({ ownerId, title: lacks }),
        aLink({ ownerId: 'other', title: holds }),
      ];
      await store.insert(links);
      expect(await list(ownerId, { text })).toEqual([links[0]]);
    });

    test('searches the code, destination, title and tags, but not across them', async () => {
      const link = aLink({
        id: '/Alpha',
        ownerId: 'fields',
        longUrl: 'https://beta.example/',
        title: 'gamma',
        tags: ['delta'],
      });
      await store.insert([link]);
      for (const text of ['alpha', 'BETA', 'amm', 'delta'])
        expect(await list('fields', { text })).toEqual([link]);
      for (const text of ['gammadelta', 'gamma delta']) expect(await list('fields', { text })).toEqual([]);
    });

    test('pages through links made in one millisecond, and keeps a later one first', async () => {
      const crowd = Array.from({ length: 2500 }, () => aLink({ ownerId: 'crowd', createdAt: NOW }));
      const later = aLink({ ownerId: 'crowd', createdAt: NOW + 1 });
      for (const batch of [crowd.slice(0, 1200), crowd.slice(1200), [later]]) await store.insert(batch);
      const [first, ...rest] = await list('crowd', {}, 500);
      expect(first).toEqual(later);
      expect(idsOf(rest).sort()).toEqual(idsOf(crowd).sort());
    });

    test.each(['', 'nonsense', 'e30', 'WzEsMiwzXQ'])('refuses the made-up cursor "%s"', async (cursor) => {
      const refusal = { code: 'invalid_request' };
      await expect(
        store.list({ ownerId: 'x', status: 'any', now: NOW, limit: 1, cursor }),
      ).rejects.toMatchObject(refusal);
      await expect(store.findByHosts(['x'], { limit: 1, cursor })).rejects.toMatchObject(refusal);
    });

    test('lists what a plain filter would, after any writes', async () => {
      const words = fc.constantFrom('red', 'Red', 'green', 'reed');
      const urls = fc.constantFrom('https://a.example/', 'https://b.example/');
      const fields = fc.record({
        longUrl: urls,
        // Long titles, so that a few links fill several pages of an index.
        title: fc.tuple(words, fc.nat(290)).map(([word, padding]) => word + '-'.repeat(padding)),
        tags: fc.uniqueArray(words, { maxLength: 2 }),
        expiresAt: fc.constantFrom(null, NOW - 1, NOW, NOW + 1),
        deletedAt: fc.constantFrom(null, null, NOW),
        blockedAt: fc.constantFrom({}, {}, { unsafe: NOW }),
      });
      const status = fc.constantFrom('any', 'kept', 'active', 'expired', 'deleted', 'blocked');
      const query = fc.record(
        { status, text: fc.constantFrom('RED', 'ee'), tag: words, longUrl: urls },
        { requiredKeys: ['status'] },
      );
      const made = fc.uniqueArray(fc.tuple(fc.nat(1000), fields), {
        selector: ([time]) => time,
        minLength: 30,
        maxLength: 90,
      });
      const changes = fc.array(fc.tuple(fc.nat(29), fc.option(fields, { freq: 3 })), {
        minLength: 10,
        maxLength: 20,
      });

      const property = fc.asyncProperty(
        made,
        changes,
        fc.array(query, { minLength: 12, maxLength: 12 }),
        async (made, changes, queries) => {
          const ownerId = `model${++serial}`;
          const links = made.map(([createdAt, given]) => aLink({ ...given, ownerId, createdAt }));
          for (let start = 0; start < links.length; start += 13)
            await store.insert(links.slice(start, start + 13));
          for (const [index, given] of changes) {
            if (links[index].purgedAt !== null) continue;
            const next = given ? edit(links[index], given) : purge(links[index]);
            await store.replace([next]);
            links[index] = next.link;
          }
          for (const { status, text, tag, longUrl } of queries) {
            const expected = links
              .filter(
                (link) =>
                  link.purgedAt === null &&
                  [statusOf(link, NOW), 'any', link.deletedAt ?? 'kept'].includes(status),
              )
              .filter(
                (link) => !text || `${link.title} ${link.tags}`.toLowerCase().includes(text.toLowerCase()),
              )
              .filter((link) => (!tag || link.tags.includes(tag)) && (!longUrl || link.longUrl === longUrl))
              .sort((a, b) => b.createdAt - a.createdAt);
            expect(idsOf(await list(ownerId, { status, text, tag, longUrl }, 17))).toEqual(idsOf(expected));
          }
        },
      );
      await fc.assert(property, { seed: 1, numRuns: 8, endOnFailure: true });
    });

    test('offers for reuse only the owner’s reusable links on the default domain', async () => {
      const same = { ownerId: 'reuser', longUrl: 'https://reuse.example/', reusable: true };
      const others = [
        { reusable: false },
        { ownerId: 'other' },
        { id: 'go.example/reuse' },
        { longUrl: 'https://reuse.example/x' },
      ];
      const links = [{}, {}, ...others].map((fields) => aLink({ ...same, ...fields }));
      await store.insert(links);
      const urls = ['https://unseen.example/', same.longUrl];
      const offers = await Promise.all(urls.map((url) => store.findReusable(same.ownerId, url)));
      expect(offers).toEqual([[], [links[1], links[0]]]);
    });

    test('finds links by any destination’s host or a domain above it', async () => {
      const hits = [
        aLink({ longUrl: 'https://bad.test/' }),
        aLink({ longUrl: 'http://a.b.bad.test.:8080/' }),
        aLink({ longUrl: 'https://bad.test/', split: [{ long_url: 'https://worse.test/', weight: 1 }] }),
        aLink({ rules: [{ when: { device: ['phone'] }, long_url: 'https://worse.test/' }] }),
      ];
      const misses = ['https://notbad.test/', 'https://bad.test.example/', 'mailto:a@example.com'].map(
        (longUrl) => aLink({ longUrl }),
      );
      await store.insert([...hits, ...misses]);
      const hosts = ['bad.test', 'worse.test', ...Array.from({ length: 1000 }, (_, n) => `unused${n}.test`)];
      const find = () => allPages((cursor) => store.findByHosts(hosts, { limit: 3, cursor }));
      expect(await find()).toEqual(hits.toReversed());

      const moved = edit(misses[0], { longUrl: 'https://bad.test/' });
      await store.replace([moved, edit(hits[0], { longUrl: 'https://good.test/' }), purge(hits[1])]);
      expect(await find()).toEqual([moved.link, hits[3], hits[2]]);
      expect((await store.findByHosts([], { limit: 3 })).links).toEqual([]);
    });

    test.each(['purgeAt', 'remindAt', 'recheckAt'])('finds links by %s, longest due first', async (task) => {
      const links = [20, 10, 30, 31].map((time) => aLink({ [task]: time }));
      await store.insert(links);
      expect(await store.findDue(task, 30, 2)).toEqual([links[1], links[0]]);
      await store.replace([edit(links[1], { [task]: null })]);
      expect(await store.findDue(task, 30, 9)).toEqual([links[0], links[2]]);
    });
  });

  test('the dataset carries links, histories and later changes to another store', async () => {
    const [from, to] = [await open(), await open()];
    expect(await to.dataset.isEmpty()).toBe(true);
    const links = [
      aLink(everyField()),
      ...Array.from({ length: 2100 }, () => aLink({ ownerId: 'moved', writtenAt: 100 })),
    ];
    const write = async (index, next) => {
      await from.store.replace([next]);
      links[index] = next.link;
    };
    await from.store.insert(links);
    for (let edits = 0; edits < 102; edits++) await write(1, edit(links[1], { writtenAt: 99 }));
    await write(2, edit(links[2]));
    await copy(from.dataset, to.dataset, null);
    expect(await to.dataset.isEmpty()).toBe(false);
    expect(await to.store.history(links[1].id, 999, 999)).toEqual(
      await from.store.history(links[1].id, 999, 999),
    );
    expect(await to.store.history(links[1].id, 999, 999)).toHaveLength(102);

    await write(2, purge(links[2]));
    await write(3, edit(links[3], { title: 'renamed', writtenAt: 101 }));
    const changed = await copy(from.dataset, to.dataset, 101);
    expect(changed.map(({ id, historyOf }) => id ?? historyOf).sort()).toEqual(
      idsOf([0, 2, 3, 3].map((n) => links[n])).sort(),
    );
    const again = await copy(from.dataset, to.dataset, 100);
    expect(again.filter(({ id }) => id)).toHaveLength(links.length - 1);

    expect(await to.store.get(idsOf(links))).toEqual(links);
    expect(await to.store.history(links[2].id, 999, 999)).toEqual([]);
    const found = await to.store.list({
      ownerId: 'moved',
      status: 'any',
      now: NOW,
      limit: 5,
      text: 'renamed',
    });
    expect(found.links).toEqual([links[3]]);
  });
}
