import { once } from 'node:events';
import { Agent, createServer, request as httpRequest } from 'node:http';
import { fieldProblem } from '@shorthop/contracts';
import { currentRequestId, dependenciesDown, UnavailableError, withRequestId } from '@shorthop/platform';
import { eventually } from '@shorthop/testing';
import * as z from 'zod';
import { connectService, serveService } from './remote';
import { deriveCallKey, signatureHeaders } from './signed-calls';
import { createUpstream } from './upstream';

const key = deriveCallKey('the secret');
const input = z.object({ text: z.string(), deadlineAt: z.number().optional() });
const contract = {
  name: 'echo',
  calls: {
    read: { input, deadlineMs: 1000, safeToRetry: true },
    write: { input, deadlineMs: 1000, safeToRetry: false },
  },
};

const cleanUps = [];
afterEach(() => cleanUps.splice(0).forEach((cleanUp) => cleanUp()));

async function startInstance(answer = async ({ text }) => text, host = '127.0.0.1', port = 0) {
  const instance = { calls: [], probes: [], fault: null };
  const method = (request, isAnswerReceived) => (
    instance.calls.push(request),
    answer(request, isAnswerReceived)
  );
  const handle = serveService(contract, { read: method, write: method }, key);
  const server = createServer((request, response) => {
    if (instance.fault === 'stopping') response.setHeader('Connection', 'close');
    if (instance.fault === 'cut') request.socket.destroy();
    else if (instance.fault === 'busy' && request.method === 'GET') instance.probes.push(request.socket);
    else if (instance.fault !== 'frozen' && !handle(request, response)) response.end();
  }).listen(port, host);
  await once(server, 'listening');
  const close = () => server.close().closeAllConnections();
  cleanUps.push(close);
  const address = server.address();
  return Object.assign(instance, { close, port: address.port, url: `http://${host}:${address.port}` });
}

function connect(urls, { resolve, callKey = key } = {}) {
  const upstream = createUpstream('echo', urls, resolve);
  cleanUps.push(() => upstream.stop());
  return connectService(contract, upstream, callKey);
}

describe('a call', () => {
  test('carries its argument, its result and the request id', async () => {
    const instance = await startInstance(async ({ text }) => [text, currentRequestId() ?? 'no id']);
    const echo = connect([instance.url]);
    expect(await echo.read({ text: 'crème 🍋' })).toEqual(['crème 🍋', 'no id']);
    expect(await withRequestId('id-1', () => echo.read({ text: '' }))).toEqual(['', 'id-1']);
  });

  test('brings back a problem as itself, and an outage as an outage', async () => {
    const instance = await startInstance(async ({ text }) => {
      throw text === 'bad'
        ? fieldProblem('invalid_request', 'tz', 'is unknown')
        : new UnavailableError('mongodb');
    });
    const echo = connect([instance.url]);
    await expect(echo.read({ text: 'bad' })).rejects.toMatchObject({
      code: 'invalid_request',
      message: 'tz: is unknown',
      extras: { field: 'tz' },
    });
    await expect(echo.read({ text: 'down' })).rejects.toThrow(UnavailableError);
  });

  test('is refused without the signature of this very call', async () => {
    const instance = await startInstance();
    const url = '/api/internal/echo/write';
    const send = async (headers) =>
      (await fetch(instance.url + url, { method: 'POST', headers, body: '{"text":"b"}' })).status;
    expect(await send({})).toBe(401);
    expect(await send(signatureHeaders(key, { method: 'POST', url }, '{"text":"a"}'))).toBe(401);
    expect(await send(signatureHeaders(key, { method: 'POST', url: '/other' }, '{"text":"b"}'))).toBe(401);
    const stranger = connect([instance.url], { callKey: deriveCallKey('another secret') });
    await expect(stranger.write({ text: 'c' })).rejects.toThrow(UnavailableError);
    expect(instance.calls).toEqual([]);
  });
});

describe('several instances', () => {
  test('share the calls', async () => {
    const instances = [await startInstance(), await startInstance()];
    const echo = connect(instances.map(({ url }) => url));
    for (let call = 0; call < 10; call++) await echo.read({ text: '' });
    for (const { calls } of instances) expect(calls.length).toBeGreaterThanOrEqual(4);
  });

  test('even a write goes to another when one refuses the connection', async () => {
    const [dead, alive] = [await startInstance(), await startInstance()];
    dead.close();
    const echo = connect([dead.url, alive.url]);
    for (let call = 0; call < 4; call++) expect(await echo.write({ text: 'a' })).toBe('a');
    expect(dependenciesDown()).toEqual([]);
  });

  test('a write that may have been acted on is not sent again', async () => {
    const [cutting, alive] = [await startInstance(), await startInstance()];
    cutting.fault = 'cut';
    const echo = connect([cutting.url, alive.url]);
    const outcomes = await Promise.allSettled([echo.write({ text: 'w' }), echo.write({ text: 'w' })]);
    expect(outcomes.map(({ status }) => status).sort()).toEqual(['fulfilled', 'rejected']);
    expect(alive.calls).toHaveLength(1);
  });

  test('a read that meets a frozen one is answered by another, under a new deadline', async () => {
    const frozen = await startInstance();
    const alive = await startInstance(async ({ deadlineAt }) => deadlineAt - startedAt);
    frozen.fault = 'frozen';
    const echo = connect([frozen.url, alive.url]);
    const startedAt = Date.now();
    const call = () => echo.read({ text: '', deadlineAt: startedAt + 1000 });
    expect(Math.max(...(await Promise.all([call(), call()])))).toBeGreaterThan(2000);
  });

  test('one that is too busy for a probe stays in use while it answers calls', async () => {
    const instance = await startInstance(async ({ text }) =>
      text === 'hang' ? new Promise(() => undefined) : text,
    );
    instance.fault = 'busy';
    const echo = connect([instance.url]);
    await expect(echo.write({ text: 'hang' })).rejects.toThrow(UnavailableError);
    while (!instance.probes[0]?.destroyed) expect(await echo.read({ text: 'a' })).toBe('a');
    expect(await echo.read({ text: 'a' })).toBe('a');
    expect(dependenciesDown()).toEqual([]);
  });

  test('the last one left is given longer', async () => {
    const slow = await startInstance(() => new Promise((resolve) => setTimeout(resolve, 1400, 'late')));
    expect(await connect([slow.url]).write({ text: '' })).toBe('late');
  });

  test('the service is named as down while none answers, and is used as soon as one is back', async () => {
    const first = await startInstance();
    first.close();
    const echo = connect([first.url]);
    await expect(echo.read({ text: '' })).rejects.toThrow(UnavailableError);
    await eventually(() => expect(dependenciesDown()).toEqual(['echo']));
    await startInstance(undefined, '127.0.0.1', first.port);
    expect(await echo.write({ text: 'back' })).toBe('back');
    await eventually(() => expect(dependenciesDown()).toEqual([]));
  });

  test('behind one name are followed as they come and go, and kept while DNS is away', async () => {
    const old = await startInstance(async () => 'old', '127.0.0.1');
    await startInstance(async () => 'new', '127.0.0.2', old.port);
    let addresses = ['127.0.0.1'];
    const resolve = async () =>
      addresses?.map((address) => `http://${address}:${old.port}`) ??
      Promise.reject(new Error('DNS is away'));
    const echo = connect([`http://echo.test:${old.port}`], { resolve });
    expect(await echo.read({ text: '' })).toBe('old');

    addresses = ['127.0.0.1', '127.0.0.2'];
    await eventually(async () => expect(await echo.read({ text: '' })).toBe('new'));

    addresses = null;
    old.close();
    for (let call = 0; call < 4; call++) expect(await echo.read({ text: '' })).toBe('new');
  });
});

describe('a service learns whether its answer was received', () => {
  const verdicts = [];
  const note = async (_input, isAnswerReceived) => verdicts.push(isAnswerReceived);

  test('when it is on time, and when it is late but the caller is still waiting', async () => {
    const instance = await startInstance(async (input, isAnswerReceived) => {
      if (input.text === 'late') await eventually(() => expect(Date.now()).toBeGreaterThan(input.deadlineAt));
      return note(input, isAnswerReceived);
    });
    const echo = connect([instance.url]);
    for (const text of ['on time', 'late']) {
      await echo.read({ text, deadlineAt: 0 });
      expect(await verdicts.pop()).toBe(true);
    }
  });

  test('when it is stopping, and so closes the connection itself after an answer under a long deadline', async () => {
    const instance = await startInstance(note);
    instance.fault = 'stopping';
    await connect([instance.url]).read({ text: '', deadlineAt: Date.now() + 60_000 });
    expect(await verdicts.pop()).toBe(true);
  });

  // With 3000, the answer comes in the last two seconds of a long deadline, where it looks like one that is on time.
  test.each([0, 3000, 60_000])(
    'and not when the call has gone on to another instance, with %i ms more',
    async (moreMs) => {
      let wake;
      const asleep = new Promise((resolve) => (wake = resolve));
      const answer = async (input, isAnswerReceived) => {
        if ((await note(input, isAnswerReceived)) === 1) await asleep;
      };
      const instances = [await startInstance(answer), await startInstance(answer)];
      await connect(instances.map(({ url }) => url)).read({ text: '', deadlineAt: Date.now() + moreMs });
      wake();
      expect(await Promise.all(verdicts.splice(0))).toEqual([false, true]);
    },
  );

  test('when it closes idle connections just after an answer under a long deadline', async () => {
    const instance = await startInstance(note);
    await connect([instance.url]).read({ text: '', deadlineAt: Date.now() + 60_000 });
    instance.close();
    expect(await verdicts.pop()).toBe(true);
  });

  test.each([null, 'stopping'])(
    'and not when it stalls with the closing of the connection still unread (%s)',
    async (fault) => {
      const stall = () => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
      const instance = await startInstance((input, isAnswerReceived) => {
        call.destroy();
        setImmediate(stall);
        return note(input, isAnswerReceived);
      });
      instance.fault = fault;
      const [url, body] = ['/api/internal/echo/read', '{"text":"","deadlineAt":0}'];
      const call = httpRequest(instance.url + url, {
        method: 'POST',
        headers: signatureHeaders(key, { method: 'POST', url }, body),
        agent: new Agent({ keepAlive: true }),
      });
      await once(call.end(body), 'error');
      expect(await verdicts.pop()).toBe(false);
    },
  );
});
