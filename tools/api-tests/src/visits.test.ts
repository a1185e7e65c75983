import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { eventually, startShorthop, userAgents } from '@shorthop/testing';
import supertest from 'supertest';

const MENU = 'https://example.com/menu?lang=en#today';
let shorthop;
let owner;

const create = async (link) => (await owner.post('/links', { long_url: MENU, ...link }).expect(201)).body;

/** Sends the bytes of a path as they are, which HTTP clients will not. */
function rawVisit(path) {
  const socket = connect(new URL(shorthop.url).port, '127.0.0.1');
  socket.write(`GET ${path} HTTP/1.1\r\nHost: x\r\nConnection: close\r\n\r\n`);
  return text(socket);
}

beforeAll(async () => {
  shorthop = await startShorthop({ env: { TZ: 'Pacific/Kiritimati' } });
  owner = await shorthop.account();
  await create({ alias: 'menu' });
});
afterAll(() => shorthop.stop());

describe('a visit', () => {
  test.each([
    '/menu',
    '/menu/',
    '/menu.',
    '/menu).',
    '/menu,',
    '/menu!',
    '/menu%20',
    '/MENU',
    '/menu?fbclid=x',
  ])('%s reaches the alias, with nothing added', async (path) => {
    await shorthop.visit(path).expect(302).expect('Location', MENU).expect('Cache-Control', 'no-store');
  });

  test.each(['Spring-Sale', 'crème', '🍋🎈🍋🎈'])(
    'reaches the alias %s as typed and in upper case',
    async (alias) => {
      const longUrl = `https://example.com/${encodeURIComponent(alias)}`;
      await create({ alias, long_url: longUrl });
      for (const typed of [alias, alias.toUpperCase(), alias.normalize('NFD')]) {
        await shorthop.visit(`/${encodeURIComponent(typed)}`).expect('Location', longUrl);
      }
    },
  );

  test('takes a generated code only in its own letter case', async () => {
    const { code } = await create({ code_length: 16 });
    await shorthop.visit(`/${code}`).expect(302);
    const otherCase = /[A-Z]/.test(code) ? code.toLowerCase() : code.toUpperCase();
    await shorthop.visit(`/${otherCase}`).expect(404);
  });

  test('reaches an imported code that holds a dot', async () => {
    await owner
      .post('/imports')
      .type('text/csv')
      .send('keyword,url\nv1.2b,https://example.com/v1')
      .expect(200);
    for (const path of ['/v1.2b', '/v1.2b.'])
      await shorthop.visit(path).expect('Location', 'https://example.com/v1');
  });

  test.each([
    'https://bücher.example/straße?q=größe#übersicht',
    'mailto:zoë@example.com?subject=héllo 🍋',
    `https://example.com/${'x'.repeat(8192 - 20)}`,
  ])('is sent to the destination exactly as a browser would request it (%#)', async (longUrl) => {
    const { code } = await create({ long_url: longUrl });
    await shorthop.visit(`/${code}`).expect(302).expect('Location', new URL(longUrl).href);
  });

  test('finds a link that was created just after it was unknown', async () => {
    await shorthop.visit('/Later').expect(404);
    await create({ alias: 'later' });
    await shorthop.visit('/Later').expect(302);
  });

  test('sees each edit at once while the link is busy', async () => {
    const { code } = await create({ title: 'busy' });
    let isBusy = true;
    const crowd = Array.from({ length: 4 }, async () => {
      while (isBusy) await shorthop.visit(`/${code}`).expect(302);
    });
    try {
      for (let edit = 0; edit < 10; edit += 1) {
        await owner.patch(`/links/${code}`, { long_url: `https://example.com/${edit}` }).expect(200);
        await shorthop.visit(`/${code}`).expect('Location', `https://example.com/${edit}`);
      }
    } finally {
      isBusy = false;
      await Promise.all(crowd);
    }
  });

  test('by HEAD, a prefetch or a link preview is redirected, and counted as a bot', async () => {
    const { code } = await create({ title: 'counted' });
    await supertest(shorthop.url).head(`/${code}`).set('User-Agent', userAgents.desktop).expect(302);
    await shorthop.visit(`/${code}`).set('Sec-Purpose', 'prefetch;prerender').expect(302);
    await shorthop.visit(`/${code}`).set('User-Agent', userAgents.whatsApp).expect(302);
    await shorthop.visit(`/${code}+`).expect(200);
    await shorthop.anonymous.get(`/lookup/${code}`).expect(200);
    await shorthop.visit(`/${code}`).expect(302);
    await eventually(async () => {
      expect((await owner.get(`/links/${code}/stats`)).body).toMatchObject({ clicks: 1, bots: 3 });
    });
  });
});

describe('a refusal', () => {
  async function expectRefusal(path, status, code, title) {
    const problem = await shorthop.visit(path).expect(status).expect('Cache-Control', 'no-store');
    expect([problem.type, problem.body.code]).toEqual(['application/problem+json', code]);
    const page = await shorthop
      .visit(path)
      .accept('text/html,*/*')
      .expect(status)
      .expect('Cache-Control', 'no-store');
    expect(page.text).toContain(`<h1>${title}</h1>`);
    expect(page.text).not.toMatch(/<script|example\.com/);
    expect(page.headers['content-security-policy']).toMatch(/^default-src 'none'/);
  }

  test.each(['/nothing', '/2031/plan', '/%00', '/+', `/${'x'.repeat(5000)}`, '/%3Cscript%3E'])(
    'says that a code is unknown (%#)',
    (path) => expectRefusal(path, 404, 'link_not_found', 'Link not found'),
  );

  test('says that the path is broken', () =>
    expectRefusal('/menu%E0%A4%A', 400, 'invalid_request', 'Invalid request'));

  test('says that a link has expired, and an extension ends it', async () => {
    const { code } = await create({ ttl: 2 });
    await eventually(() => shorthop.visit(`/${code}`).expect(410));
    await expectRefusal(`/${code}`, 410, 'link_expired', 'Link expired');
    await owner.patch(`/links/${code}`, { ttl: 3600 }).expect(200);
    await shorthop.visit(`/${code}`).expect(302);
  });

  test('says that a link was deleted or blocked, in its preview and lookup too', async () => {
    const admin = await shorthop.account({ role: 'admin' });
    const [deleted, blocked] = [await create({ title: 'deleted' }), await create({ title: 'blocked' })];
    await owner.delete(`/links/${deleted.code}`).expect(204);
    await admin.post(`/admin/links/${blocked.code}/block`).expect(204);
    for (const suffix of ['', '+']) {
      await expectRefusal(`/${deleted.code}${suffix}`, 410, 'link_deleted', 'Link deleted');
      await expectRefusal(`/${blocked.code}${suffix}`, 410, 'link_blocked', 'Link blocked');
    }
    await shorthop.anonymous.get(`/lookup/${blocked.code}`).expect(410);
  });

  test('names the methods that a short link takes', async () => {
    await supertest(shorthop.url).put('/menu').expect(405).expect('Allow', 'GET, HEAD, POST');
  });

  test('meets a path of raw bytes with a 4xx or the link, and the server goes on', async () => {
    await create({ alias: 'rawè', forward_query: true });
    expect(await rawVisit('/rawè?q=é')).toMatch(/^HTTP\/1.1 (400|302.*&q=%C3%A9#today)/s);
    await shorthop.visit('/menu').expect(302);
  });
});

describe('a preview or lookup', () => {
  test('shows where a link goes, as text', async () => {
    await create({ alias: 'Markup', long_url: 'mailto:a@example.com<script>alert(1)</script>' });
    const page = await shorthop.visit('/markup+').accept('text/html').expect(200);
    expect(page.headers.location).toBeUndefined();
    expect(page.text).toContain('mailto:a@example.com');
    expect(page.text).toContain(`${shorthop.url}/Markup`);
    expect(page.text).not.toContain('<script');
  });

  test('answers with the short URL as its owner spelled it', async () => {
    const { body } = await shorthop.anonymous.get('/lookup/MENU').expect(200);
    expect(body).toEqual({ short_url: `${shorthop.url}/menu`, long_url: MENU });
    await shorthop.anonymous.get('/lookup/nothing').expect(404);
    await shorthop.anonymous.get('/lookup/menu?domain=elsewhere.example').expect(400);
  });
});

test('logs hold no code, destination or address', () => {
  expect(shorthop.logs()).not.toMatch(/menu|example\.com\//i);
});
