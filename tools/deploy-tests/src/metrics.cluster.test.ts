import { readFileSync } from 'node:fs';
import { apiClient, eventually, freePort, launchServer, prepareCluster, userAgents } from '@shorthop/testing';
import supertest from 'supertest';
import { parse } from 'yaml';

const rules = parse(readFileSync('monitoring/alerts.yaml', 'utf8')).groups.flatMap((group) => group.rules);
const panels = JSON.parse(readFileSync('monitoring/dashboard.json', 'utf8')).panels;
const ROLES = ['keygen', 'analytics', 'redirect', 'shortening', 'gateway'];

const servers = {};
let cluster, link;

const scrape = async (role) => (await supertest(servers[role].metricsUrl).get('/metrics').expect(200)).text;
const scrapeAll = async () => (await Promise.all(ROLES.map(scrape))).join('\n');

beforeAll(async () => {
  cluster = await prepareCluster();
  const urls = {};
  for (const role of ROLES) {
    const METRICS_PORT = String(await freePort());
    const settings = {
      ...cluster.settings,
      ...urls,
      PORT: '0',
      METRICS_PORT,
      SMTP_URL: 'smtp://127.0.0.1:1',
      MAIL_FROM: 'a@example.com',
    };
    servers[role] = {
      ...(await launchServer(['--role', role], { settings })),
      metricsUrl: `http://127.0.0.1:${METRICS_PORT}`,
    };
    urls[`${role.toUpperCase()}_URL`] = servers[role].url;
  }
  const { url } = servers.gateway;
  link = await eventually(
    async () =>
      (await apiClient(url).post('/links', { long_url: 'https://example.com/confidential' }).expect(201))
        .body,
  );
  await supertest(url).get(`/${link.code}`).set('User-Agent', userAgents.desktop).expect(302);
  await apiClient(url, link.manage_token)
    .get(`/links/${link.code}/stats`)
    .set('X-Request-Id', 'trace-me')
    .expect(200);
});

afterAll(async () => {
  await Promise.all(Object.values(servers).map((server) => server.signal('SIGKILL')));
  await cluster.drop();
});

test('every metric that an alert or the dashboard names is served', async () => {
  const queries = [...rules, ...panels.flatMap((panel) => panel.targets)].map(({ expr }) => expr);
  const named = new Set(queries.join(' ').match(/\b(shorthop|process)_\w+/g));
  expect(named.size).toBeGreaterThan(10);
  await eventually(async () => {
    const served = new Set((await scrapeAll()).match(/^\w+/gm));
    expect([...named].filter((name) => !served.has(name))).toEqual([]);
  });
});

test.each(ROLES)('%s reports the rate, errors and latency of its calls', async (role) => {
  expect(await scrape(role)).toMatch(
    new RegExp(`^shorthop_request_duration_seconds_count\\{role="${role}".*status="20`, 'm'),
  );
});

test('no label holds a code or a destination, and the public port has no metrics', async () => {
  expect(await scrapeAll()).not.toMatch(new RegExp(`${link.code}|confidential`));
  await supertest(servers.gateway.url).get('/metrics').expect(404);
});

test('one request id follows a call through every service on its way', async () => {
  for (const role of ['gateway', 'shortening', 'analytics']) {
    await eventually(() => expect(servers[role].output()).toContain('"request_id":"trace-me"'));
  }
});
