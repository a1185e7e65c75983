import { once } from 'node:events';
import { request as startRequest } from 'node:http';
import { json } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { currentRequester } from '@shorthop/platform';
import express from 'express';
import * as z from 'zod';
import { route, setCaller } from '../operation-routes';
import { answerWithProblem } from '../problem-responses';
import { setAddressKey } from '../requester';
import { countJsonValues } from './count-json-values';

const nextTurn = () => new Promise(setImmediate);
let server, incoming, handle;

beforeAll(async () => {
  const app = express().use((request, response, next) => {
    incoming.push(request);
    setCaller(response, { kind: 'anonymous' });
    setAddressKey(response, request.headers.from);
    next();
  });
  route(app, { method: 'post', path: '/', access: 'anyone', body: z.unknown() }, () => handle());
  server = app.use(answerWithProblem).listen(0, '127.0.0.1');
  await once(server, 'listening');
});
beforeEach(() => {
  incoming = [];
  handle = async () => ({ status: 200, body: {} });
});
afterEach(() => {
  jest.useRealTimers();
  server.closeAllConnections();
});
afterAll(() => server.close());

function open(from, length, headers = {}) {
  const request = startRequest(`http://127.0.0.1:${server.address().port}/api/v1/`, {
    method: 'POST',
    agent: false,
    headers: { from, connection: 'keep-alive', 'content-length': length, ...headers },
  }).on('error', () => undefined);
  const answer = new Promise((resolve) => request.once('response', resolve)).then(async (response) => ({
    status: response.statusCode,
    connection: response.headers.connection,
    ...(await json(response)),
  }));
  return { request, answer };
}

function post(from, body, headers) {
  const { request, answer } = open(from, body.length, headers);
  request.end(body);
  return answer;
}

async function untilReceived(requests, bytes) {
  const isIn = ({ socket, readableLength }) => socket.bytesRead >= bytes && readableLength === 0;
  while (incoming.filter(isIn).length < requests) await nextTurn();
  await nextTurn();
}

test.each([
  ['one address', () => 'greedy', 429, 16],
  ['many addresses', (index) => `greedy ${index}`, 503, 32],
])(
  'unfinished bodies from %s are kept up to a bound, and others get through',
  async (_, from, status, kept) => {
    const senders = Array.from({ length: 48 }, (_, index) => open(from(index), 524_000));
    for (const { request } of senders) request.write(' '.repeat(523_998));
    await untilReceived(48, 523_998);
    expect((await post('other', `"${'x'.repeat(100_000)}"`)).status).toBe(200);

    for (const { request } of senders) request.end('{}');
    const statuses = (await Promise.all(senders.map(({ answer }) => answer))).map((answer) => answer.status);
    expect(new Set(statuses)).toEqual(new Set([200, status]));
    expect(statuses.filter((one) => one === 200).length).toBeLessThanOrEqual(kept);
    expect((await post(from(0), ' '.repeat(523_998) + '{}')).status).toBe(200);
  },
);

test('a sender that trickles is cut off, and one that is only slow is not', async () => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const [trickling, slow] = [open('a', 60_002), open('b', 60_002)];
  trickling.request.write(' '.repeat(20_000));
  slow.request.write(' '.repeat(20_000));
  await untilReceived(2, 20_000);
  jest.advanceTimersByTime(30_000);
  trickling.request.write(' ');
  slow.request.write(' '.repeat(40_000));
  await untilReceived(1, 60_000);
  jest.advanceTimersByTime(30_000);
  slow.request.end('{}');
  expect(await trickling.answer).toMatchObject({ status: 408, code: 'request_timeout', connection: 'close' });
  expect((await slow.answer).status).toBe(200);
});

test('a compressed body is bounded by what it unpacks to', async () => {
  const gzip = { 'content-encoding': 'gzip' };
  expect((await post('a', gzipSync('{}'), gzip)).status).toBe(200);
  expect((await post('a', gzipSync(' '.repeat(600_000)), gzip)).detail).toBe('body: must be at most 512 KiB');
  expect((await post('a', '{}', gzip)).detail).toMatch(/not valid gzip/);
});

test("a handler's work learns that its caller has gone", async () => {
  const { request } = open('a', 2);
  const signal = await new Promise((resolve) => {
    handle = () => new Promise(() => resolve(currentRequester().signal));
    request.end('{}');
  });
  expect(signal.aborted).toBe(false);
  request.destroy();
  await once(signal, 'abort');
});

test.each([
  ['1', 1, 0],
  ['[1, 2, 3]', 4, 0],
  [String.raw`{"a": "[,{\",\\", "b": [1, 2]}`, 5, 0],
  ['{"links": [{"tags": [1, 2, 3]}, {"a": 1}]}', 9, 5],
])('counts the values of %s', (text, total, largestItem) => {
  expect(countJsonValues(Buffer.from(text), 100)).toEqual({ total, largestItem });
});
