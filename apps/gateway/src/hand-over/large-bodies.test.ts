import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse } from 'node:http';
import { connect, Socket } from 'node:net';
import { createLargeBodyPacer } from './large-bodies';

beforeEach(() => jest.useFakeTimers({ doNotFake: ['nextTick', 'setImmediate'] }));
afterEach(() => jest.useRealTimers());

test('a flood of large bodies is mostly refused unread, and delays no other call for long', async () => {
  const pace = createLargeBodyPacer();
  const handedOver = [];
  function arrive(name, address, headers) {
    const request = Object.assign(new IncomingMessage(new Socket()), { headers });
    const response = new ServerResponse(request);
    pace(request, response, address, () => handedOver.push(name));
    return response;
  }
  const large = { 'content-length': '524000' };
  const flood = Array.from({ length: 1000 }, (_, index) => arrive('flood', `address ${index}`, large));
  arrive('small', 'other', { 'content-length': '100' });
  arrive('account', 'other', { ...large, authorization: 'Bearer key' });

  await jest.advanceTimersByTimeAsync(60);
  expect(handedOver.toSorted()).toEqual(['account', 'flood', 'flood', 'flood', 'small']);
  const refused = flood.filter(({ statusCode }) => statusCode === 503);
  expect(refused).toHaveLength(799);
  expect(refused[0].getHeader('connection')).toBe('close');
});

test('the rest of a refused body is never read', async () => {
  const pace = createLargeBodyPacer();
  const arrive = (request, response) => pace(request, response, 'address', () => undefined);
  for (let count = 0; count < 202; count += 1) {
    const request = Object.assign(new IncomingMessage(new Socket()), {
      headers: { 'content-length': '524000' },
    });
    arrive(request, new ServerResponse(request));
  }
  const server = createServer(arrive).listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect(server.address().port, '127.0.0.1').on('error', () => undefined);
  client.write(`POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 524000\r\n\r\n${' '.repeat(520_000)}`);

  const [{ socket }, response] = await once(server, 'request');
  await once(socket, 'close');
  client.destroy();
  server.close();
  expect([response.statusCode, response.writableFinished]).toEqual([503, true]);
  expect(socket.bytesRead).toBeLessThanOrEqual(64 * 1024);
});
