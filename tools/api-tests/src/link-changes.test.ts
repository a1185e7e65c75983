import { randomUUID } from 'node:crypto';
import { sharedShorthop } from '@shorthop/testing';

const DAY = 86_400;
let shorthop, owner, other;

beforeAll(async () => {
  shorthop = sharedShorthop();
  [owner, other] = await Promise.all([shorthop.account(), shorthop.account()]);
});

const create = async (fields = {}, client = owner) =>
  (await client.post('/links', { long_url: `https://example.com/${randomUUID()}`, ...fields }).expect(201))
    .body;
const refsOf = (links) => links.map(({ code, domain }) => ({ code, domain }));
const bulkEdit = async (links, change) =>
  (await owner.post('/links/bulk-edit', { links: refsOf(links), ...change }).expect(200)).body.results;
const read = async ({ code }, client = owner) => (await client.get(`/links/${code}`).expect(200)).body;

describe('a bulk edit', () => {
  it('tags, untags and sets fields, on any domain, and says which links changed', async () => {
    const links = [await create({ tags: ['old', 'kept'] }), await create({ domain: 'go.example' })];
    const change = { add_tags: ['new'], remove_tags: ['old'], set: { long_url: 'example.org/moved' } };
    expect(await bulkEdit(links, change)).toMatchObject([
      { changed: true, link: { tags: ['kept', 'new'], version: 2 } },
      { changed: true, link: { tags: ['new'], domain: 'go.example' } },
    ]);
    await shorthop.visit(`/${links[0].code}`).expect('Location', 'https://example.org/moved');
    expect(await bulkEdit(links, change)).toMatchObject(
      links.map(() => ({ changed: false, link: { version: 2 } })),
    );
  });

  it("fails a link alone, and does not tell someone else's from an unknown one", async () => {
    const full = await create({ tags: Array.from({ length: 20 }, (_, index) => `tag ${index}`) });
    const foreign = await create({}, other);
    const results = await bulkEdit([full, foreign, { code: 'unknown' }, await create()], {
      add_tags: ['one more'],
    });
    expect(results).toMatchObject([
      { error: { field: 'add_tags' } },
      { error: { code: 'link_not_found' } },
      results[1],
      { link: { tags: ['one more'] } },
    ]);
    expect((await read(foreign, other)).tags).toEqual([]);
  });

  it('stops before its answer grows past 8 MB, and says which links are left', async () => {
    const long_url = `https://example.com/${'x'.repeat(8000)}`;
    const large = await create({ rules: Array(20).fill({ when: { device: ['phone'] }, long_url }) });
    const results = await bulkEdit(Array(100).fill(large), { action: 'restore' });
    const outcomes = results.map(({ error }) => error?.code ?? 'done');
    expect(outcomes).toEqual([...Array(50).fill('done'), ...Array(50).fill('body_too_large')]);
  });

  it('deletes and restores, also twice', async () => {
    const link = await create();
    for (const [action, status, visit] of [
      ['delete', 'deleted', 410],
      ['restore', 'active', 302],
    ]) {
      for (const changed of [true, false])
        expect(await bulkEdit([link], { action })).toMatchObject([{ changed, link: { status } }]);
      await shorthop.visit(`/${link.code}`).expect(visit);
    }
  });

  it('extends only the links that gain by it', async () => {
    const links = [
      await create({ ttl: DAY }),
      await create({ ttl: 400 * DAY }),
      await create({ expires_at: null }),
    ];
    const results = await bulkEdit(links, { action: 'extend', ttl: 365 * DAY });
    expect(results.map(({ changed }) => changed)).toEqual([true, false, false]);
    expect(Date.parse(results[0].link.expires_at)).toBeGreaterThan(Date.now() + 364 * DAY * 1000);
    expect(results.slice(1).map(({ link }) => link)).toEqual(links.slice(1));
  });

  it.each([
    {},
    { action: 'delete', add_tags: ['a'] },
    { ttl: 5, set: {} },
    { set: { long_url: 'not a URL' } },
  ])('refuses %j as a whole', async (change) => {
    const link = await create();
    await owner.post('/links/bulk-edit', { links: refsOf([link]), ...change }).expect(400);
    expect(await read(link)).toEqual(link);
  });
});

describe('tags', () => {
  it('are counted, merged and removed on every link, deleted ones too', async () => {
    const tagger = await shorthop.account();
    const tags = async () => (await tagger.get('/tags').expect(200)).body.tags;
    const links = Array.from({ length: 210 }, () => ({
      long_url: 'https://example.com/',
      tags: ['a/b 100%'],
    }));
    await tagger.post('/links/bulk', { links }).expect(200);
    const both = await create({ tags: ['a/b 100%', 'other', 'print'] }, tagger);
    const deleted = await create({ tags: ['a/b 100%'] }, tagger);
    const foreign = await create({ tags: ['a/b 100%'] });
    await tagger.delete(`/links/${deleted.code}`).expect(204);
    expect(await tags()).toEqual([
      { name: 'a/b 100%', links: 211 },
      { name: 'other', links: 1 },
      { name: 'print', links: 1 },
    ]);

    const rename = () => tagger.patch(`/tags/${encodeURIComponent('a/b 100%')}`, { name: 'print' });
    await rename().expect(200, { name: 'print', changed: 212 });
    await rename().expect(200, { name: 'print', changed: 0 });
    expect((await read(both, tagger)).tags).toEqual(['print', 'other']);
    expect((await read(deleted, tagger)).tags).toEqual(['print']);
    expect(await read(foreign)).toEqual(foreign);

    await tagger.delete('/tags/other').expect(204);
    await tagger.delete('/tags/other').expect(204);
    expect(await tags()).toEqual([{ name: 'print', links: 211 }]);
    await tagger.patch('/tags/misspelt', { name: 'unused' }).expect(404);
  });
});

it('says that a new link gains nothing by an extension, and extends an old one with its token', async () => {
  const fresh = await create();
  await owner.post(`/links/${fresh.code}/extend`).expect(200, { link: fresh, changed: false });

  const { code, manage_token } = await create({ ttl: DAY }, shorthop.anonymous);
  const extend = (body) => shorthop.as(manage_token).post(`/links/${code}/extend`, body);
  await extend({ ttl: null }).expect(403);
  expect((await extend({}).expect(200)).body).toMatchObject({ changed: true, link: { version: 2 } });
});

it('answers the retry of a delete with success, though its If-Match is old by then', async () => {
  const { code } = await create();
  await owner.patch(`/links/${code}`, { title: 'Second' }).expect(200);
  const remove = (version) => owner.delete(`/links/${code}`).set('If-Match', `"${version}"`);
  await remove(2).expect(204);
  await remove(2).expect(204);
  await remove(1).expect(412);
});

it('lets an account claim an anonymous link with its management token, which then opens nothing', async () => {
  const { code, manage_token: token } = await create({}, shorthop.anonymous);
  const { manage_token: otherToken } = await create({}, shorthop.anonymous);
  const refusal = (await owner.post(`/links/${code}/claim`, { token: otherToken }).expect(403)).body;
  await owner.post('/links/unknown/claim', { token }).expect(403, refusal);

  for (let attempt = 0; attempt < 2; attempt++) {
    const { body } = await owner.post(`/links/${code}/claim`, { token }).expect(200);
    expect(body).toMatchObject({ owner_id: owner.id, version: 2 });
  }
  expect((await owner.get('/links?limit=1')).body.links).toMatchObject([{ code }]);
  await other.post(`/links/${code}/claim`, { token }).expect(403);
  await shorthop.as(token).delete(`/links/${code}`).expect(403);
  await owner.patch(`/links/${code}`, { title: 'Mine' }).expect(200);
});

it('names who made each change, as far as the reader may know', async () => {
  const admin = await shorthop.account({ role: 'admin' });
  const { code, manage_token: token } = await create({ ttl: DAY }, shorthop.anonymous);
  const key = (await owner.post('/api-keys', { name: 'CI' }).expect(201)).body;
  await shorthop.as(token).post(`/links/${code}/extend`).expect(200);
  await owner.post(`/links/${code}/claim`, { token }).expect(200);
  await shorthop.as(key.key).patch(`/links/${code}`, { title: 'By a script' }).expect(200);
  await admin.post(`/admin/links/${code}/block`).expect(204);

  const historyFor = async (reader) => (await reader.get(`/links/${code}/history`).expect(200)).body.changes;
  expect(await historyFor(owner)).toMatchObject([
    { action: 'block', by_name: 'an administrator', actor: { kind: 'admin' } },
    { action: 'edit', by_name: owner.email, actor: { kind: 'api_key', api_key_id: key.id } },
    { action: 'claim', by_name: owner.email, actor: { kind: 'account' } },
    { action: 'edit', by_name: 'someone with the management link' },
    { action: 'create', by_name: 'someone without an account' },
  ]);
  expect((await historyFor(admin)).slice(0, 2)).toMatchObject([
    { by_name: admin.email },
    { by_name: "the link's owner" },
  ]);
});
