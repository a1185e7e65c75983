import { eventually, sharedShorthop, userAgents } from '@shorthop/testing';
import supertest from 'supertest';

const OTHER_DOMAIN = 'go.example';
const to = (name) => `https://example.com/${name}`;
let shorthop;
let owner;

const create = async (link) =>
  (await owner.post('/links', { long_url: to('default'), ...link }).expect(201)).body.code;
const post = (path, form) =>
  supertest(shorthop.url).post(path).set('User-Agent', userAgents.desktop).type('form').send(form);
const expectStatistics = (path, expected) =>
  eventually(async () => expect((await owner.get(path)).body).toMatchObject(expected));

beforeAll(async () => {
  shorthop = sharedShorthop();
  owner = await shorthop.account();
});

test('the same code on two domains has separate destinations and counts', async () => {
  await create({ alias: 'same' });
  await create({ alias: 'same', domain: OTHER_DOMAIN, long_url: to('other') });
  for (const host of [OTHER_DOMAIN, 'GO.Example.']) {
    await shorthop.visit('/same').set('Host', host).expect('Location', to('other'));
  }
  await shorthop.visit('/same').set('Host', 'unknown.example').expect('Location', to('default'));

  const { body } = await shorthop.anonymous.get(`/lookup/same?domain=${OTHER_DOMAIN}`).expect(200);
  expect(body).toEqual({ short_url: `http://${OTHER_DOMAIN}/same`, long_url: to('other') });
  expect((await shorthop.anonymous.get('/lookup/same?domain=').expect(200)).body.long_url).toBe(
    to('default'),
  );
  await expectStatistics(`/links/same/stats?domain=${OTHER_DOMAIN}`, { clicks: 2 });
  await expectStatistics('/links/same/stats', { clicks: 1 });
});

test('forward_query appends the query as it came, before the fragment', async () => {
  const code = await create({ long_url: to('p?id=4#top'), forward_query: true });
  await shorthop.visit(`/${code}?q=blue+sky&t=a&t=b`).expect('Location', to('p?id=4&q=blue+sky&t=a&t=b#top'));
  await shorthop.visit(`/${code}`).expect('Location', to('p?id=4#top'));
});

describe('rules', () => {
  let code;
  beforeAll(async () => {
    code = await create({
      rules: [
        { when: { system: ['ios'], country: ['de', 'AT'] }, long_url: to('german-iphone') },
        { when: { system: ['iOS'] }, long_url: to('app-store') },
        { when: { device: ['PHONE'] }, long_url: to('phone') },
        { when: { language: ['fr', 'de'] }, long_url: to('translated') },
        { when: { country: ['US'] }, long_url: to('american') },
      ],
    });
  });

  test.each([
    ['german-iphone', { 'User-Agent': userAgents.iphone, 'CF-IPCountry': 'at' }],
    ['app-store', { 'User-Agent': userAgents.iphone, 'CF-IPCountry': 'FR' }],
    ['phone', { 'User-Agent': userAgents.android, 'Accept-Language': 'fr' }],
    ['translated', { 'Accept-Language': 'de-AT,en;q=0.5' }],
    ['default', { 'Accept-Language': 'en-GB,en;q=0.9,fr;q=0.1' }],
    ['default', { 'Accept-Language': 'fry' }],
    ['american', { 'X-Forwarded-For': '8.8.8.8' }],
    ['default', { 'X-Forwarded-For': '8.8.8.8', 'CF-IPCountry': 'XX' }],
  ])('the first whose conditions all hold wins: %s for %j', async (name, headers) => {
    await shorthop.visit(`/${code}`).set(headers).expect(302).expect('Location', to(name));
  });

  test('a preview shows every destination', async () => {
    const page = await shorthop.visit(`/${code}+`).expect(200);
    for (const name of ['default', 'app-store', 'american']) expect(page.text).toContain(to(name));
  });

  test('an edit to them is visible at once', async () => {
    await owner.patch(`/links/${code}`, { rules: null }).expect(200);
    await shorthop.visit(`/${code}`).set('User-Agent', userAgents.iphone).expect('Location', to('default'));
  });
});

test('a split shares the visits that no rule took, and each destination has its clicks', async () => {
  const code = await create({
    rules: [{ when: { system: ['iOS'] }, long_url: to('app-store') }],
    split: ['a', 'b'].map((name) => ({ long_url: to(name), weight: 1 })),
  });
  await shorthop.visit(`/${code}`).set('User-Agent', userAgents.iphone).expect('Location', to('app-store'));
  const visits = await Promise.all(Array.from({ length: 40 }, () => shorthop.visit(`/${code}`)));
  const served = ['a', 'b'].map((name) => ({
    name: to(name),
    clicks: visits.filter(({ headers }) => headers.location === to(name)).length,
  }));
  expect(served[0].clicks + served[1].clicks).toBe(40);
  await expectStatistics(`/links/${code}/stats`, { destinations: expect.arrayContaining(served) });
});

test('the preview and the lookup of a split show its targets, and not the unused long_url', async () => {
  const code = await create({ split: [1, 3].map((weight) => ({ long_url: to(`share-${weight}`), weight })) });
  const { text } = await shorthop.visit(`/${code}+`).expect(200);
  expect(['share-1', 'share-3', 'default'].map((name) => text.includes(to(name)))).toEqual([
    true,
    true,
    false,
  ]);
  expect((await shorthop.anonymous.get(`/lookup/${code}`)).body.long_url).toBe(to('share-3'));
});

describe('a password', () => {
  const password = 'öffne dich & mehr';
  const protectedLink = () => create({ long_url: to('treasure'), password, forward_query: true });

  test('keeps the destination out of every answer before the right one', async () => {
    const code = await protectedLink();
    const answers = [
      await shorthop
        .visit(`/${code}`)
        .accept('text/html')
        .expect(200)
        .expect(/<form method="post">/),
      await shorthop
        .visit(`/${code}`)
        .accept('*/*')
        .expect(200)
        .expect(/<form method="post">/),
      await shorthop
        .visit(`/${code}`)
        .accept('application/json')
        .expect(403)
        .expect(/password_required/),
      await supertest(shorthop.url).head(`/${code}`).expect(200),
      await shorthop.visit(`/${code}?password=${encodeURIComponent(password)}`).expect(200),
      await shorthop.visit(`/${code}+`).accept('text/html').expect(200),
      await shorthop.visit(`/${code}+`).accept('application/json').expect(403),
      await post(`/${code}+`, { password }).expect(405),
      await shorthop.anonymous.get(`/lookup/${code}`).expect(403),
      await post(`/${code}`, { password: 'wrong' })
        .accept('text/html')
        .expect(403)
        .expect(/password is wrong/),
      await post(`/${code}`, { password: '' }).expect(403),
    ];
    for (const { text, headers } of answers)
      expect(JSON.stringify([text, headers])).not.toContain('treasure');
  });

  test('lets the right one through with 303, and only that counts, under the first referrer', async () => {
    const code = await protectedLink();
    const form = await shorthop
      .visit(`/${code}`)
      .accept('text/html')
      .set('Referer', 'https://news.example/"><b>');
    expect(form.text).toContain('value="https://news.example/&quot;&gt;&lt;b&gt;"');
    await post(`/${code}`, { password: 'wrong' }).expect(403);
    await post(`/${code}?from=flyer`, { password, referrer: 'https://news.example/' })
      .expect(303)
      .expect('Location', to('treasure?from=flyer'))
      .expect('Cache-Control', 'no-store');
    const referrers = [{ name: 'news.example', clicks: 1 }];
    await expectStatistics(`/links/${code}/stats`, { clicks: 1, bots: 0, referrers });
  });

  test('stops working the moment it is changed', async () => {
    const code = await protectedLink();
    await post(`/${code}`, { password }).expect(303);
    await owner.patch(`/links/${code}`, { password: 'another' }).expect(200);
    await post(`/${code}`, { password }).expect(403);
  });

  test('in a bad form gets a problem that names the cause', async () => {
    const code = await protectedLink();
    await post(`/${code}`, {})
      .expect(400)
      .expect(/password: is required/);
    await post(`/${code}`, 'password=a&password=b').expect(400);
    await post(`/${code}`, { password: 'x'.repeat(10_000) }).expect(413);
  });
});
