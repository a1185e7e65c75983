import { freePort, startShorthop } from '@shorthop/testing';
import supertest from 'supertest';

// One token a minute, so that a slow machine refills nothing worth counting.
const limits = {
  RATE_LIMITS: 'on',
  RATE_LIMIT_VISITS: '1',
  RATE_LIMIT_VISIT_BURST: '12',
  RATE_LIMIT_LINK_PASSWORD_FAILURES: '3',
};

async function startWithLink(settings) {
  const shorthop = await startShorthop({ settings: { ...limits, ...settings } });
  const owner = await shorthop.account();
  await owner.post('/links', { long_url: 'https://example.com/', alias: 'open' }).expect(201);
  return { shorthop, owner };
}

async function statusesOf(times, request) {
  const answers = await Promise.all(Array.from({ length: times }, (_, index) => request(index)));
  const counts = {};
  for (const { status } of answers) counts[status] = (counts[status] ?? 0) + 1;
  return counts;
}

describe('behind a trusted proxy', () => {
  let shorthop;
  let owner;
  const from = (address, path = '/open') => shorthop.visit(path).set('X-Forwarded-For', address);

  beforeAll(async () => ({ shorthop, owner } = await startWithLink()));
  afterAll(() => shorthop.stop());

  test('an address gets its burst, then 429 with the time to wait, and others go on', async () => {
    expect(await statusesOf(15, () => from('203.0.113.1'))).toEqual({ 302: 12, 429: 3 });
    const problem = await from('192.0.2.50, 203.0.113.1').expect(429).expect('Cache-Control', 'no-store');
    expect(problem.body.code).toBe('rate_limited');
    expect(Number(problem.headers['retry-after'])).toBeLessThanOrEqual(60);
    await from('203.0.113.1')
      .accept('text/html')
      .expect(429)
      .expect('Retry-After', /^[1-9]/)
      .expect(/<h1>Too many requests/);
    await from('203.0.113.2').expect(302);
  });

  test('an IPv6 /64 is one address', async () => {
    expect(await statusesOf(15, (index) => from(`2001:db8:0:1::${index}`))).toEqual({ 302: 12, 429: 3 });
    await from('2001:db8:0:2::1').expect(302);
  });

  test('an unknown code costs ten visits, and lookups share the allowance', async () => {
    const lookUp = () => shorthop.anonymous.get('/lookup/open').set('X-Forwarded-For', '203.0.113.3');
    await from('203.0.113.3', '/nothing.').expect(404);
    expect(await statusesOf(4, lookUp)).toEqual({ 200: 2, 429: 2 });
  });

  test('an account goes on where its address cannot, and bad credentials matter to nobody', async () => {
    await from('203.0.113.4').auth('nonsense', { type: 'bearer' }).expect(302);
    await statusesOf(11, () => from('203.0.113.4'));
    await from('203.0.113.4').auth('nonsense', { type: 'bearer' }).expect(429);
    expect(await statusesOf(20, () => from('203.0.113.4').auth(owner.jwt, { type: 'bearer' }))).toEqual({
      302: 20,
    });
  });

  test('wrong passwords are limited in any spelling of the link, without locking others out', async () => {
    await owner
      .post('/links', { long_url: 'https://example.com/', alias: 'vault', password: 'sesame' })
      .expect(201);
    const guess = (address, password, path = '/vault') =>
      supertest(shorthop.url).post(path).set('X-Forwarded-For', address).type('form').send({ password });

    for (let visit = 0; visit < 4; visit += 1) await guess('203.0.113.5', 'sesame').expect(303);
    const spellings = ['/vault', '/VAULT', '/vault.', '/Vault/', '/vault?a'];
    expect(await statusesOf(5, (index) => guess('203.0.113.5', 'wrong', spellings[index]))).toEqual({
      403: 3,
      429: 2,
    });
    await guess('203.0.113.5', 'sesame').expect(429).expect('Retry-After', /^\d+$/);
    await guess('203.0.113.6', 'sesame').expect(303);
  });
});

test('with no proxy trusted, forwarded addresses change nothing; metrics count each outcome', async () => {
  const metricsPort = await freePort();
  const { shorthop } = await startWithLink({ TRUSTED_PROXIES: 'none', METRICS_PORT: String(metricsPort) });
  try {
    const visit = (index) => shorthop.visit('/open').set('X-Forwarded-For', `203.0.113.${index}`);
    expect(await statusesOf(15, visit)).toEqual({ 302: 12, 429: 3 });
    const { text } = await supertest(`http://127.0.0.1:${metricsPort}`).get('/metrics');
    expect(text).toContain('shorthop_visit_duration_seconds_count{outcome="found"} 12\n');
    expect(text).toContain('shorthop_visit_duration_seconds_bucket{le="+Inf",outcome="limited"} 3\n');
  } finally {
    await shorthop.stop();
  }
});
