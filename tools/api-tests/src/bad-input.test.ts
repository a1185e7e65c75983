import { sharedShorthop } from '@shorthop/testing';

const long_url = 'https://example.com/';
let shorthop, owner;

beforeAll(async () => {
  shorthop = sharedShorthop();
  owner = await shorthop.account();
});
afterEach(async () => expect((await owner.get('/links')).body.links).toEqual([]));

test.each([
  ['malformed JSON', '{"long_url": ', 'body', /not valid JSON/],
  ['no body', '', 'long_url', /required/],
  ['a list for a body', '[]', 'body', /must be an object/],
  ['null for a body', 'null', 'body', /must be an object/],
  ['a wrong type', { long_url: 7 }, 'long_url', /must be text/],
  ['a misspelt field', { longUrl: long_url }, 'longUrl', /not a known field/],
  [
    'an unknown inner field',
    { long_url, rules: [{ when: { city: ['x'] }, long_url }] },
    'rules.0.when.city',
    /not a known/,
  ],
  [
    'deep nesting',
    `{"long_url":"${long_url}","tags":${'['.repeat(20_000)}${']'.repeat(20_000)}}`,
    'tags.0',
    /must be text/,
  ],
  [
    'nesting past the limit on values',
    `{"long_url":"${long_url}","tags":${'['.repeat(100_000)}${']'.repeat(100_000)}}`,
    'body',
    /at most 25,000 values/,
  ],
  [
    'a device that no visit has',
    { long_url, rules: [{ when: { device: ['mobile'] }, long_url }] },
    'rules.0.when.device.0',
    /phone/,
  ],
  [
    'a system that no visit has',
    { long_url, rules: [{ when: { system: ['ios', 'iPhone'] }, long_url }] },
    'rules.0.when.system.1',
    /"iPhone".*iOS/,
  ],
  [
    'a country that no visit has',
    { long_url, rules: [{ when: { country: ['UK'] }, long_url }] },
    'rules.0.when.country.0',
    /"UK".*GB/,
  ],
  ['an impossible date', { long_url, expires_at: '2099-02-30T00:00:00Z' }, 'expires_at', /real RFC 3339/],
  ['a time without an offset', { long_url, expires_at: '2099-01-01T00:00:00' }, 'expires_at', /offset/],
  ['a time gone by', { long_url, expires_at: '2001-01-01T00:00:00Z' }, 'expires_at', /future/],
  ['two expiries', { long_url, ttl: 5, expires_at: null }, 'ttl', /choose one/],
  ['a fractional ttl', { long_url, ttl: 0.5 }, 'ttl', /must be a whole number/],
  ['a ttl of nothing', { long_url, ttl: 0 }, 'ttl', /must be at least 1$/],
  [
    'a weight of nothing',
    { long_url, split: [{ long_url, weight: 0 }] },
    'split.0.weight',
    /must be more than 0$/,
  ],
  ['too many tags', { long_url, tags: Array(21).fill('a') }, 'tags', /must be at most 20 entries$/],
  [
    'an empty condition',
    { long_url, rules: [{ when: { device: [] }, long_url }] },
    'rules.0.when.device',
    /not be empty$/,
  ],
  ['an odd code length', { long_url, code_length: 7 }, 'code_length', /must be 6, 8, or 16$/],
  ['a control character', { long_url, title: 'a\u0000b' }, 'title', /control/],
  ['half a surrogate pair', { long_url, title: '\ud83c' }, 'title', /control/],
  ["someone else's domain", { long_url, domain: 'elsewhere.example' }, 'domain', /must be one of/],
])('%s is named, and nothing is made', async (_name, body, field, cause) => {
  const text = typeof body === 'string' ? body : JSON.stringify(body);
  const answer = await owner.post('/links').type('json').send(text).expect(400);
  expect(answer.body).toMatchObject({ code: 'invalid_request', field, detail: expect.stringMatching(cause) });
});

test('an oversized body is refused', async () => {
  const { body } = await owner.post('/links', { long_url, title: 'x'.repeat(600_000) }).expect(413);
  expect(body.code).toBe('body_too_large');
});

test.each([
  ['/links/%E0%A4%A', 'path'],
  ['/links?limit=0', 'limit'],
  ['/links?limit=1&limit=2', 'limit'],
  ['/links?colour=red', 'colour'],
])('GET %s names %s', async (path, field) => {
  expect((await owner.get(path).expect(400)).body.field).toBe(field);
});

test.each(['%00', 'x'.repeat(5000), '%2F..'])('an absurd code is merely unknown', async (code) => {
  await owner.get(`/links/${code}`).expect(404);
});
