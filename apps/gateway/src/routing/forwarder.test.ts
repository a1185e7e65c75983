import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { connect, createServer as createTcpServer } from 'node:net';
import { text } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  answerWithProblem,
  afterBodyStarts,
  createUpstream,
  deriveCallKey,
  observeRequests,
  readShareKey,
  readSignedCaller,
  setAddressKey,
  setCaller,
} from '@shorthop/http';
import express from 'express';
import * as z from 'zod';
import { createForwarder } from './forwarder';

const key = deriveCallKey('the secret');
const caller = { kind: 'token', tokenHash: 'hash' };

const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

async function listen(server) {
  server.listen(0, '127.0.0.1');
  await once(server, 'listening');
  cleanUps.push(() => server.close().closeAllConnections?.());
  return `http://127.0.0.1:${server.address().port}`;
}

async function echo(request, response) {
  const { url, headers } = request;
  response.end(
    JSON.stringify({ url, headers, caller: readSignedCaller(key, request), body: await text(request) }),
  );
}

async function startService(handle = echo) {
  const calls = [];
  const server = createServer(
    afterBodyStarts((request, response) => {
      if (request.url === '/api/health/live') return response.end();
      calls.push(request.method);
      handle(request, response);
    }),
  );
  return { calls, server, url: await listen(server) };
}

/** Accepts connections and reads nothing, as a stopped process does, until `thaw` hands the service what came. */
async function startFrozen(service) {
  const held = [];
  const url = await listen(createTcpServer({ pauseOnConnect: true }, (socket) => held.push(socket)));
  cleanUps.push(() => held.forEach((socket) => socket.destroy()));
  const deliver = (socket) => {
    const onward = connect(service.server.address().port, '127.0.0.1');
    socket
      .on('error', () => undefined)
      .pipe(onward)
      .resume();
    return once(onward, 'close');
  };
  return { url, held, thaw: () => Promise.all(held.map(deliver)) };
}

async function startGateway(services, checkEveryMs) {
  const upstream = createUpstream(
    'shortening',
    services.map(({ url }) => url),
  );
  const forward = createForwarder(upstream, key, checkEveryMs);
  cleanUps.push(() => upstream.stop());
  const app = express().use(observeRequests('gateway'), (request, response, next) => {
    setCaller(response, caller);
    setAddressKey(response, request.headers.from);
    next();
  });
  const headers = z.object({ 'if-match': z.string() });
  app.post('/upload', forward({ method: 'post', upload: { media: ['text/csv'] } }));
  for (const method of ['get', 'post', 'delete']) {
    app[method]('/{*path}', express.raw({ type: () => true }), forward({ method, headers }));
  }
  return listen(createServer(app.use(answerWithProblem)));
}

test('a service gets the body, the request id and the signed caller, and none of the client’s claims', async () => {
  const gateway = await startGateway([await startService()]);
  const claims = {
    authorization: 'Bearer x',
    cookie: 'a=b',
    'x-shorthop-caller': 'e30',
    'x-user-id': 'root',
  };
  const answer = await fetch(`${gateway}/links/cr%C3%A8me?q=a|b{c}`, {
    method: 'POST',
    headers: { ...claims, 'if-match': '"2"', 'x-request-id': 'id-1' },
    body: '{"title":"é"}',
  });
  const seen = await answer.json();
  expect(seen).toMatchObject({
    caller,
    body: '{"title":"é"}',
    headers: { 'if-match': '"2"', 'x-request-id': 'id-1' },
  });
  expect(decodeURI(seen.url)).toBe('/links/crème?q=a|b{c}');
  for (const [name, value] of Object.entries(claims)) expect(seen.headers[name]).not.toBe(value);
});

test('a service can tell addresses apart for their fair shares, and learns none of them', async () => {
  const service = await startService((request, response) => response.end(readShareKey(request)));
  const gateway = await startGateway([service]);
  const shareOf = async (from) =>
    (await fetch(gateway, { headers: { from, 'x-shorthop-share': 'made up' } })).text();
  const [first, again, other] = await Promise.all(['192.0.2.1', '192.0.2.1', '192.0.2.2'].map(shareOf));
  expect(first).toMatch(/^[\w-]{22}$/);
  expect(again).toBe(first);
  expect(other).not.toBe(first);
});

test('with no instance to be had, the answer is a 503 problem', async () => {
  const service = await startService();
  const gateway = await startGateway([service]);
  service.server.close();
  const answer = await fetch(gateway);
  expect(answer.status).toBe(503);
  expect(await answer.json()).toMatchObject({ code: 'unavailable' });
});

test.each(['POST', 'DELETE'])(
  'a %s that meets a frozen instance is done once, by another',
  async (method) => {
    const [sleeper, awake] = [await startService(), await startService()];
    const frozen = await startFrozen(sleeper);
    const gateway = await startGateway([frozen, awake]);
    const answers = await Promise.all([1, 2].map(() => fetch(gateway, { method })));
    expect(answers.map(({ status }) => status)).toEqual([200, 200]);
    expect(awake.calls).toEqual([method, method]);

    expect(frozen.held).not.toEqual([]);
    await frozen.thaw();
    expect(sleeper.calls).toEqual([]);
  },
);

test('a write waits for a busy instance to accept its connection, while others are being answered', async () => {
  const service = await startService();
  const sockets = [];
  const accept = (socket) => service.server.emit('connection', socket.resume());
  const busy = createTcpServer({ pauseOnConnect: true }, (socket) => {
    if (sockets.push(socket) > 1) accept(socket);
  });
  cleanUps.push(() => sockets.forEach((socket) => socket.destroy()));
  const gateway = await startGateway([{ url: await listen(busy) }], 300);

  const waiting = fetch(gateway, { method: 'POST', body: '{}' });
  await once(busy, 'connection');
  // Longer than the last instance may be silent.
  for (const endsAt = Date.now() + 1800; Date.now() < endsAt; await sleep(30))
    await (await fetch(gateway)).text();
  accept(sockets[0]);
  expect((await waiting).status).toBe(200);
  expect(service.calls.filter((method) => method === 'POST')).toHaveLength(1);
});

test('a write on a connection that the instance has just closed is sent again', async () => {
  const service = await startService();
  const gateway = await startGateway([service]);
  await (await fetch(gateway)).text();
  service.server.once('checkContinue', (request) => request.socket.destroy());
  expect((await fetch(gateway, { method: 'POST', body: '{}' })).status).toBe(200);
  expect(service.calls).toEqual(['GET', 'POST']);
});

test('once an instance has had the whole call, only a read is sent again', async () => {
  const cut = (request) => request.resume().on('end', () => request.socket.destroy());
  const [crashing, healthy] = [await startService(cut), await startService()];
  const statusesOf = async (method) => {
    const gateway = await startGateway([crashing, healthy]);
    return [(await fetch(gateway, { method })).status, (await fetch(gateway, { method })).status].sort();
  };
  expect(await statusesOf('GET')).toEqual([200, 200]);
  expect(await statusesOf('POST')).toEqual([200, 503]);
});

test('an upload and its answer both stream', async () => {
  const gateway = await startGateway([await startService((request, response) => request.pipe(response))]);
  const upload = httpRequest(`${gateway}/upload`, { method: 'POST', headers: { expect: '100-continue' } });
  await once(upload, 'continue');
  upload.write('first,');
  const [answer] = await once(upload, 'response');
  upload.end('second');
  expect(await text(answer)).toBe('first,second');
});

test('a download that breaks off is not passed off as complete', async () => {
  const breakOff = (_request, response) => response.write('half', () => response.destroy());
  const gateway = await startGateway([await startService(breakOff)]);
  await expect(fetch(gateway).then((answer) => answer.text())).rejects.toThrow();
});

test('a client that leaves ends the work behind it', async () => {
  let closed;
  const endless = (_request, response) => {
    closed = once(response, 'close');
    response.write('row');
  };
  const answer = await fetch(await startGateway([await startService(endless)]));
  await answer.body.cancel();
  await expect(closed).resolves.toEqual([]);
});
