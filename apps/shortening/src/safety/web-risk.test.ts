import { once } from 'node:events';
import { createServer } from 'node:http';
import { createMemoryWindowCounter, MINUTE_MS } from '@shorthop/platform';
import { createWebRisk } from './web-risk';

let now, status, threat, calls, counter, webRisk;
const server = createServer((_request, response) => {
  calls++;
  response.writeHead(status).end(JSON.stringify({ threat }));
});
const pages = (count) => Array.from({ length: count }, (_, index) => `https://a.example/${index}`);

beforeAll(() => once(server.listen(0, '127.0.0.1'), 'listening'));
afterAll(() => server.close().closeAllConnections());
afterEach(() => jest.restoreAllMocks());
beforeEach(() => {
  [now, status, threat, calls] = [Date.UTC(2031, 0), 200, undefined, 0];
  counter = createMemoryWindowCounter();
  webRisk = createWebRisk(
    { key: 'key', url: `http://127.0.0.1:${server.address().port}` },
    counter,
    () => now,
  );
});

test('a listing is kept until its expireTime, and no longer', async () => {
  threat = { threatTypes: ['MALWARE'], expireTime: '2031-01-01T00:05:00.123456789Z' };
  const [page] = pages(1);
  const verdict = { types: ['MALWARE'], expiresAt: now + 5 * MINUTE_MS + 123 };
  expect((await webRisk.lookUpInBackground([page])).get(page)).toEqual(verdict);
  threat = undefined;
  expect([await webRisk.lookUp(`${page}#part`), calls]).toEqual([verdict, 1]);
  now = verdict.expiresAt;
  expect((await webRisk.lookUpInBackground([page])).get(page)).toBe('safe');
});

test('background checks stop when live calls have used half the quota, and live calls go on', async () => {
  await counter.add('web-risk calls', 2998, MINUTE_MS);
  for (const page of pages(2)) await webRisk.lookUp(page);
  const liveCalls = calls;
  expect([await webRisk.lookUpInBackground(pages(1)), calls]).toEqual([null, liveCalls]);
  await webRisk.lookUp('https://live.example/');
  expect(calls).toBe(liveCalls + 1);

  const aMinuteOn = performance.now() + MINUTE_MS;
  jest.spyOn(performance, 'now').mockReturnValue(aMinuteOn);
  expect((await webRisk.lookUpInBackground(pages(1))).size).toBe(1);
});

test('a spent quota pauses background checks, and does not open the breaker for live calls', async () => {
  status = 429;
  expect(new Set((await webRisk.lookUpInBackground(pages(10))).values())).toEqual(new Set(['unknown']));
  status = 200;
  await webRisk.lookUp('https://live.example/');
  expect([await webRisk.lookUpInBackground(pages(1)), calls]).toEqual([null, 11]);
});
