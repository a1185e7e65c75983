import { eventually, sharedShorthop } from '@shorthop/testing';

let shorthop, owner, stranger;
let counter = 0;
const newUrl = () => `https://example.com/page/${++counter}`;
const create = async (fields = {}, account = owner) =>
  (await account.post('/links', { long_url: newUrl(), ...fields }).expect(201)).body;

beforeAll(async () => {
  shorthop = sharedShorthop();
  [owner, stranger] = await Promise.all([shorthop.account(), shorthop.account()]);
});

describe('editing', () => {
  test('the next visit sees a new destination', async () => {
    const { code } = await create();
    await shorthop.visit(`/${code}`).expect(302);
    const { body } = await owner
      .patch(`/links/${code}`, { long_url: 'example.com/new' })
      .expect(200)
      .expect('ETag', '"2"');
    expect(body).toMatchObject({ version: 2, updated_by: owner.id });
    await shorthop.visit(`/${code}`).expect('Location', 'https://example.com/new');
  });

  test('what is left out stays, and null clears', async () => {
    const link = await create({ password: 'sesame', ttl: 3600, title: 'Menu', tags: ['food'] });
    const edit = async (fields) => (await owner.patch(`/links/${link.code}`, fields).expect(200)).body;
    expect(await edit({ long_url: newUrl() })).toMatchObject({
      has_password: true,
      expires_at: link.expires_at,
      title: 'Menu',
    });
    const cleared = await edit({ expires_at: null, title: null, tags: null, password: null });
    expect(cleared).toMatchObject({
      expires_at: null,
      title: null,
      tags: [],
      has_password: false,
      version: 3,
    });
    expect(await edit({ expires_at: null })).toEqual(cleared);
  });

  test('of edits that name the same version, one wins', async () => {
    const { code } = await create();
    const { etag } = (await owner.get(`/links/${code}`)).headers;
    const answers = await Promise.all(
      Array.from({ length: 10 }, () =>
        owner.patch(`/links/${code}`, { long_url: newUrl() }).set('If-Match', etag),
      ),
    );
    expect(answers.map(({ status }) => status).sort()).toEqual([200, ...Array(9).fill(412)]);
    await shorthop.visit(`/${code}`).expect('Location', answers.find(({ ok }) => ok).body.long_url);
    await owner.delete(`/links/${code}`).set('If-Match', etag).expect(412);
  });

  test('simultaneous edits of different fields are all kept', async () => {
    const { code } = await create();
    const edits = [{ title: 'Both' }, { tags: ['kept'] }, { forward_query: true }];
    await Promise.all(edits.map((edit) => owner.patch(`/links/${code}`, edit).expect(200)));
    expect((await owner.get(`/links/${code}`)).body).toMatchObject(Object.assign({ version: 4 }, ...edits));
  });

  test('the history tells who changed what, back to the first version', async () => {
    const link = await create({ title: 'First' });
    const path = `/links/${link.code}`;
    await owner.patch(path, { long_url: 'https://example.com/second' });
    await owner.patch(path, { title: 'Third' });
    await owner.delete(path);
    await owner.post(`${path}/restore`);
    const { changes } = (await owner.get(`${path}/history`).expect(200)).body;
    expect(changes).toMatchObject([
      { version: 5, action: 'restore', by: owner.id },
      { version: 4, action: 'delete' },
      { version: 3, action: 'edit', from: { title: 'First' }, to: { title: 'Third' } },
      { version: 2, from: { long_url: link.long_url }, to: { long_url: 'https://example.com/second' } },
      {
        version: 1,
        action: 'create',
        at: link.created_at,
        from: null,
        to: { long_url: link.long_url, title: 'First' },
      },
    ]);
    await owner.get(`${path}/history?before=3`).expect(200, { changes: changes.slice(3), next_before: null });
  });
});

describe('the end of a link', () => {
  test('a deleted link keeps its code, and comes back when restored', async () => {
    const { long_url } = await create({ alias: 'poster' });
    await owner.delete('/links/poster').expect(204);
    await owner.delete('/links/poster').expect(204);
    await shorthop.visit('/poster').expect(410);
    await stranger.post('/links', { long_url, alias: 'poster' }).expect(409);
    await owner.patch('/links/poster', { title: 'No' }).expect(410);
    expect((await owner.post('/links/poster/restore').expect(200)).body.status).toBe('active');
    await shorthop.visit('/poster').expect('Location', long_url);
  });

  test("an expired link stays its owner's, who can read and extend it", async () => {
    const link = await create({ alias: 'brief', ttl: 2 });
    expect(Date.parse(link.expires_at) - Date.parse(link.created_at)).toBe(2000);
    await eventually(() => shorthop.visit('/brief').expect(410));
    expect(Date.now()).toBeGreaterThanOrEqual(Date.parse(link.expires_at));
    expect((await owner.get('/links/brief').expect(200)).body.status).toBe('expired');
    await owner.get('/links/brief/stats').expect(200);
    await stranger.post('/links', { long_url: newUrl(), alias: 'brief' }).expect(409);
    await owner.patch('/links/brief', { ttl: 3600 }).expect(200);
    await shorthop.visit('/brief').expect(302);
  });
});

test('a management token reads, extends and deletes its link, and no more', async () => {
  const { code, manage_token } = await create({ ttl: 60 }, shorthop.anonymous);
  const holder = shorthop.as(manage_token);
  const path = `/links/${code}`;
  await holder.get(`${path}/stats`).expect(200);
  await holder.patch(path, { ttl: 86_400 }).expect(200);
  for (const edit of [
    { long_url: newUrl() },
    { expires_at: null },
    { ttl: 3000 * 86_400 },
    { password: 'mine now' },
  ]) {
    await holder.patch(path, edit).expect(403);
  }
  await holder.get(`/links/${(await create({}, shorthop.anonymous)).code}`).expect(403);
  await holder.delete(path).expect(204);
  await shorthop.visit(`/${code}`).expect(410);
});

test('a made-up or clipped management token is refused, whether or not the code exists', async () => {
  const { code, manage_token } = await create({}, shorthop.anonymous);
  for (const token of ['shm_', 'shm_made-up', manage_token.slice(0, -1), manage_token.replace('_', '_x')]) {
    const { body } = await shorthop.as(token).get(`/links/${code}`).expect(401);
    await shorthop.as(token).get('/links/unknown0').expect(401, body);
    await shorthop.as(token).post('/links', { long_url: newUrl() }).expect(401, body);
  }
});

test('a time may have a lower-case t and z', async () => {
  const { code, expires_at } = await create({ expires_at: '2099-01-31t09:00:00z' });
  expect(expires_at).toBe('2099-01-31T09:00:00.000Z');
  const range = { from: '2024-01-01t00:00:00z', to: '2024-01-01t03:00:00+01:00', interval: 'hour' };
  expect((await owner.get(`/links/${code}/stats`).query(range).expect(200)).body.series).toHaveLength(2);
});

test('the longest destination can be looked up', async () => {
  const { code, long_url } = await create({ long_url: 'https://example.com'.padEnd(8192, '/') });
  expect((await owner.get('/links').query({ long_url }).expect(200)).body.links).toMatchObject([{ code }]);
});

test('`fields` picks what comes back', async () => {
  const { code, long_url } = await create();
  await owner.get(`/links/${code}?fields=long_url,clicks`).expect(200, { long_url, clicks: 0 });
  expect((await owner.get(`/links/${code}?fields=colour`).expect(400)).body.field).toBe('fields');
});

test('a QR code comes as SVG, or as PNG of the size asked for', async () => {
  const { code } = await create();
  expect(String((await owner.get(`/links/${code}/qr`).expect(200)).body)).toMatch(/^<svg /);
  const { body } = await owner
    .get(`/links/${code}/qr?format=png&size=2000`)
    .expect('Content-Type', 'image/png');
  expect([body.readUInt32BE(16), body.readUInt32BE(20)]).toEqual([2000, 2000]);
});

describe('listing', () => {
  let lister, links;
  const codesFor = async (query) =>
    (await lister.get('/links').query(query).expect(200)).body.links.map(({ code }) => code);

  beforeAll(async () => {
    lister = await shorthop.account();
    links = [];
    for (const fields of [
      { title: 'Crème BRÛLÉE', tags: ['food'] },
      { title: '100% off' },
      { alias: 'Jobs-2031' },
      {},
      {},
    ]) {
      links.push(await create(fields, lister));
    }
    await lister.delete(`/links/${links[3].code}`).expect(204);
  });

  test("pages through the caller's own links, newest first, without the deleted one", async () => {
    const first = (await lister.get('/links?limit=3')).body;
    const second = (await lister.get('/links').query({ limit: 3, cursor: first.next_cursor })).body;
    expect([...first.links, ...second.links]).toEqual([links[4], links[2], links[1], links[0]]);
    expect(second.next_cursor).toBeNull();
    expect((await lister.get('/links?cursor=made-up').expect(400)).body.field).toBe('cursor');
  });

  test('filters by text, tag, status and destination', async () => {
    expect(await codesFor({ q: 'brûlée' })).toEqual([links[0].code]);
    expect(await codesFor({ q: '100%' })).toEqual([links[1].code]);
    expect(await codesFor({ q: 'jobs' })).toEqual(['Jobs-2031']);
    expect(await codesFor({ tag: 'food' })).toEqual([links[0].code]);
    expect(await codesFor({ status: 'deleted' })).toEqual([links[3].code]);
    expect(await codesFor({ long_url: links[4].long_url.replace('https://', '') })).toEqual([links[4].code]);
  });
});
