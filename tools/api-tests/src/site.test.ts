import { sharedShorthop } from '@shorthop/testing';
import supertest from 'supertest';

let shorthop;
let site;
beforeAll(async () => {
  shorthop = sharedShorthop();
  site = supertest(shorthop.url);
});

const PROBLEM = ['Content-Type', /^application\/problem\+json/];

it('serves the web app at / and under /app, allowing nothing inline or from elsewhere', async () => {
  const home = await site
    .get('/')
    .expect(200)
    .expect('Content-Type', /html/)
    .expect('Cache-Control', 'no-cache');
  expect(home.headers['content-security-policy']).toMatch(/^default-src 'none';script-src 'self';/);
  expect(home.headers['content-security-policy']).not.toMatch(/unsafe|\*|https?:/);
  await site.get('/app/links/a.b').expect(200, home.text);
  await site
    .get('/favicon.ico')
    .expect(200)
    .expect('Content-Type', /^image\//);
  await site.get('/robots.txt').expect(200, /Disallow: \/api\//);
});

it('serves assets compressed and for good, and a missing one as missing', async () => {
  const [script] = /\/app\/assets\/[^"]+\.js/.exec((await site.get('/')).text);
  for (const encoding of ['br', 'gzip']) {
    await site
      .head(script)
      .set('Accept-Encoding', encoding)
      .expect(200)
      .expect('Content-Encoding', encoding)
      .expect('Content-Type', /javascript/)
      .expect('Cache-Control', /immutable/);
  }
  await site
    .get('/app/assets/gone.js')
    .expect(404)
    .expect(...PROBLEM);
  await site.get('/app/assets/..%2f..%2f..%2fshorthop.js').expect(404);
});

it.each([
  ['get', '/api/v1/nothing', 404],
  ['get', '/api/v2/links', 404],
  ['get', '/.well-known/security.txt', 404],
  ['get', '/api/v1/links/%E0%A4%A', 400],
  ['get', '/app/%E0%A4%A', 400],
  ['get', '/app/assets/%E0%A4%A', 400],
  ['post', '/', 405],
])('answers %s %s with a %d problem', async (method, path, status) => {
  const { body } = await site[method](path)
    .expect(status)
    .expect(...PROBLEM);
  expect(body.status).toBe(status);
});

it('names the methods that a path takes', async () => {
  const { body } = await site
    .put('/api/v1/links/abc')
    .expect(405)
    .expect('Allow', 'GET, HEAD, PATCH, DELETE');
  expect(body.code).toBe('method_not_allowed');
});

it.each(['/links', '/auth/sign-in'])('refuses a malformed or oversized body on %s', async (path) => {
  const post = (body) => shorthop.anonymous.post(path).type('json').send(body);
  expect((await post('{"a":').expect(400)).body.detail).toContain('not valid JSON');
  expect((await post(JSON.stringify({ a: 'x'.repeat(600_000) })).expect(413)).body.code).toBe(
    'body_too_large',
  );
});

it('lets a page on any origin call with a Bearer token, and never with the cookie', async () => {
  const Origin = 'https://elsewhere.example';
  const asked = {
    Origin,
    'Access-Control-Request-Method': 'PATCH',
    'Access-Control-Request-Headers': 'authorization,if-match',
  };
  await site
    .options('/api/v1/links/abc')
    .set(asked)
    .expect(204)
    .expect('Access-Control-Allow-Methods', /PATCH/)
    .expect('Access-Control-Allow-Headers', /authorization/);
  for (const long_url of ['https://example.com/', 'not a url']) {
    const { headers } = await shorthop.anonymous.post('/links', { long_url }).set({ Origin });
    expect(headers).toMatchObject({
      'access-control-allow-origin': '*',
      'access-control-expose-headers': expect.stringContaining('ETag'),
    });
    expect(headers).not.toHaveProperty('access-control-allow-credentials');
  }
});
