import { eventually, startShorthop, type Shorthop, type TestAccount } from '@shorthop/testing';

let shorthop: Shorthop;
let admin: TestAccount;
let owner: TestAccount;

beforeAll(async () => {
  shorthop = await startShorthop({ settings: { DOMAINS: 'go.example' } });
  admin = await shorthop.account({ role: 'admin' });
  owner = await shorthop.account();
});

afterAll(() => shorthop.stop());

const create = async (fields = {}, account = owner) =>
  (await account.post('/links', { long_url: 'https://example.com/', title: 'A link', ...fields }).expect(201))
    .body;
const report = (short_url: string, reason = 'Phishing') =>
  shorthop.anonymous.post('/reports', { short_url, reason });
const read = async (path: string) => (await admin.get(path).expect(200)).body;
const reportsOf = async (code: string) =>
  (await read('/admin/reports?limit=500')).reports.filter(({ link }) => link.code === code);
const lastAction = async () => (await read('/admin/actions?limit=1')).actions[0];

describe('reports', () => {
  it('take a short URL as people pass it on', async () => {
    const { short_url } = await create({ alias: 'Crème' });
    const spellings = [
      short_url,
      encodeURI(short_url),
      ` <${short_url.toLowerCase()}> `,
      `${short_url}+`,
      `${short_url}/?fbclid=1`,
      `${short_url}).`,
      short_url.replace('http://', ''),
    ];
    for (const spelling of spellings) await report(spelling).expect(202);
    expect(await reportsOf('Crème')).toHaveLength(spellings.length);
  });

  it.each(['https://elsewhere.example/Crème', 'go.example/Crème', 'go.example/%', 'not a URL'])(
    'refuse %s, which is no link of ours',
    async (short_url) => expect((await report(short_url).expect(404)).body.code).toBe('link_not_found'),
  );

  it('are listed newest first, a page at a time, until they are dismissed', async () => {
    const { code, short_url } = await create({ domain: 'go.example' });
    const reasons = ['<script>first</script>', 'second\nline', 'third'];
    for (const reason of reasons) await report(short_url, reason).expect(202);

    const first = await read('/admin/reports?limit=2');
    const second = await read(`/admin/reports?limit=1&cursor=${first.next_cursor}`);
    expect([...first.reports, ...second.reports]).toMatchObject(
      reasons
        .toReversed()
        .map((reason) => ({ reason, short_url, link: { long_url: 'https://example.com/' } })),
    );
    await admin.get('/admin/reports?cursor=made-up').expect(400);

    await admin.delete(`/admin/reports/${first.reports[0].id}`).expect(204);
    await admin.delete(`/admin/reports/${first.reports[0].id}`).expect(404);
    expect(await reportsOf(code)).toHaveLength(2);
    expect(await lastAction()).toMatchObject({ by: admin.id, action: 'dismiss', target: short_url });
  });
});

it('finds any link by code, short URL or destination host', async () => {
  const found = async (query: Record<string, string>) =>
    (await read(`/admin/links?${new URLSearchParams(query)}`)).links.map(({ short_url }) => short_url).sort();
  const here = await create({ alias: 'wanted', long_url: 'https://shop.bücher.example/' });
  const there = await create({
    alias: 'wanted',
    domain: 'go.example',
    long_url: 'https://notbücher.example/',
  });

  expect(await found({ code: 'WANTED' })).toEqual([here.short_url, there.short_url]);
  expect(await found({ code: 'wanted', domain: 'go.example' })).toEqual([there.short_url]);
  expect(await found({ code: there.short_url })).toEqual([there.short_url]);
  expect(await found({ code: 'unknown' })).toEqual([]);
  for (const host of ['BÜCHER.example.', '*.bücher.example', 'https://shop.bücher.example:8443/page']) {
    expect(await found({ host })).toEqual([here.short_url]);
  }
  for (const query of ['', 'host=a b', 'code=a&host=b']) await admin.get(`/admin/links?${query}`).expect(400);
});

it('blocks a link whatever its owner does, until it is unblocked, and records who and when', async () => {
  const { code, short_url } = await create();
  const startedAt = Date.now();
  await admin.post(`/admin/links/${code}/block`).expect(204);
  await shorthop.visit(`/${code}`).expect(410);
  const action = await lastAction();
  expect(action).toMatchObject({ by: admin.id, action: 'block', target: short_url });
  expect(Date.parse(action.at)).toBeGreaterThanOrEqual(startedAt);

  await owner.patch(`/links/${code}`, { long_url: 'https://example.org/', ttl: 999 }).expect(200);
  await owner.delete(`/links/${code}`).expect(204);
  expect((await owner.post(`/links/${code}/restore`).expect(200)).body.status).toBe('blocked');
  await owner.delete(`/admin/links/${code}/block`).expect(403);
  await shorthop.visit(`/${code}`).expect(410);

  await admin.delete(`/admin/links/${code}/block`).expect(204);
  await shorthop.visit(`/${code}`).expect(302);
  expect(await lastAction()).toMatchObject({ by: admin.id, action: 'unblock', target: short_url });
  expect((await read(`/links/${code}/history`)).changes[0]).toMatchObject({
    by: admin.id,
    action: 'unblock',
  });
});

it('blocks the links of a suspended account, those being made too, and frees only what it blocked', async () => {
  const abuser = await shorthop.account();
  const [plain, blocked] = [await create({}, abuser), await create({}, abuser)];
  await admin.post(`/admin/links/${blocked.code}/block`).expect(204);

  const links = Array.from({ length: 100 }, () => ({ long_url: 'https://racing.example/', title: 'Racing' }));
  const [bulk] = await Promise.all([
    abuser.post('/links/bulk', { links }),
    admin.post(`/admin/users/${abuser.id}/suspend`),
  ]);
  await eventually(async () => {
    const made = (await read('/admin/links?host=racing.example&limit=500')).links;
    expect(made.map(({ status }) => status)).toEqual(bulk.ok ? links.map(() => 'blocked') : []);
    await shorthop.visit(`/${plain.code}`).expect(410);
  });
  expect(await lastAction()).toMatchObject({ by: admin.id, action: 'suspend', target: abuser.id });
  await admin.delete(`/admin/links/${plain.code}/block`).expect(204);
  await shorthop.visit(`/${plain.code}`).expect(410);

  await admin.delete(`/admin/users/${abuser.id}/suspend`);
  await eventually(() => shorthop.visit(`/${plain.code}`).expect(302));
  await shorthop.visit(`/${blocked.code}`).expect(410);
  expect(await lastAction()).toMatchObject({ by: admin.id, action: 'unsuspend', target: abuser.id });
});

it("erases a deleted account's links, with their statistics, history and reports, and keeps their codes", async () => {
  const leaver = await shorthop.account();
  const { code, short_url } = await create(
    { alias: 'leaving', long_url: 'https://private.example/' },
    leaver,
  );
  await shorthop.visit(`/${code}`).expect(302);
  await report(short_url).expect(202);
  await eventually(async () => expect((await read(`/links/${code}`)).clicks).toBe(1));

  await leaver.delete('/users/me', { password: leaver.password }).expect(202);
  await eventually(async () =>
    expect(await read(`/links/${code}`)).toMatchObject({
      status: 'deleted',
      long_url: null,
      title: null,
      clicks: 0,
    }),
  );
  await report(short_url).expect(202);
  expect(await reportsOf(code)).toEqual([]);
  expect((await read(`/links/${code}/history`)).changes).toEqual([]);
  expect((await read('/admin/links?host=private.example')).links).toEqual([]);
  await shorthop.visit(`/${code}`).expect(410);
  await owner.post('/links', { long_url: 'https://example.com/', alias: code }).expect(409);
});

it('keeps a block that is not lifted before a suspension ends, and blocks a link during one', async () => {
  const abuser = await shorthop.account();
  const [early, late] = [await create({}, abuser), await create({}, abuser)];
  await admin.post(`/admin/links/${early.code}/block`).expect(204);
  await admin.post(`/admin/users/${abuser.id}/suspend`).expect(204);
  const refusal = await admin.delete(`/admin/links/${early.code}/block`).expect(409);
  expect(refusal.body.code).toBe('owner_suspended');
  await admin.post(`/admin/links/${late.code}/block`).expect(204);
  expect((await read(`/admin/links?code=${late.code}`)).links[0].blocked_by).toEqual(['admin', 'suspension']);

  await admin.delete(`/admin/users/${abuser.id}/suspend`).expect(204);
  for (const { code } of [early, late]) await shorthop.visit(`/${code}`).expect(410);
});

it('shows where a link led when it was reported, and closes its reports when it is blocked', async () => {
  const { code, short_url } = await create({ split: [{ long_url: 'https://phish.example/', weight: 1 }] });
  const bystander = await create();
  for (const url of [short_url, short_url, bystander.short_url]) await report(url).expect(202);
  await owner.patch(`/links/${code}`, { split: null }).expect(200);
  const reported = { destinations: ['https://phish.example/'], link: { split: [] } };
  expect(await reportsOf(code)).toMatchObject([reported, reported]);

  await admin.post(`/admin/links/${code}/block`).expect(204);
  expect(await reportsOf(code)).toEqual([]);
  expect(await reportsOf(bystander.code)).toHaveLength(1);
});
