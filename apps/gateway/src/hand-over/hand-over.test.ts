import { once } from 'node:events';
import { createServer, request as httpRequest } from 'node:http';
import { connect } from 'node:net';
import { text } from 'node:stream/consumers';
import { CALLS_PER_ADDRESS, MAX_CALLS } from './call-limit';
import { ADDRESS_HEADER, KEY_HEADER } from './protocol';
import { addressKeyOf, receiveHandOvers } from './receive';
import { handOver } from './send';

const cleanUps = [];
afterEach(() => Promise.all(cleanUps.splice(0).map((cleanUp) => cleanUp())));

async function start(listener) {
  const back = await receiveHandOvers(listener);
  const front = createServer((request, response) =>
    handOver(back.target, request, response, request.headers['x-from'] ?? '192.0.2.1'),
  );
  await once(front.listen(0, '127.0.0.1'), 'listening');
  cleanUps.push(back.stop, () => front.close().closeAllConnections());
  const { port } = front.address();
  return { port, url: `http://127.0.0.1:${port}`, backUrl: `http://127.0.0.1:${back.target.port}` };
}

test('a request and its answer arrive unchanged, with the address that the front found', async () => {
  const { url } = await start(async (request, response) => {
    const seen = [request.url, request.headers['x-name'], addressKeyOf(request), await text(request)];
    response.writeHead(201, { 'Set-Cookie': ['a=1', 'b=2'] }).end(JSON.stringify(seen));
  });
  const headers = { 'x-name': 'Zo\xeb', [ADDRESS_HEADER]: '203.0.113.9', [KEY_HEADER]: 'mine' };
  const answer = await fetch(`${url}/api?q=a|b`, { method: 'POST', headers, body: 'crème' });
  expect([answer.status, answer.headers.getSetCookie()]).toEqual([201, ['a=1', 'b=2']]);
  expect(await answer.json()).toEqual(['/api?q=a|b', 'Zo\xeb', '192.0.2.1', 'crème']);
});

test.each([{}, { [KEY_HEADER]: 'A'.repeat(43) }])('another local caller is cut off: %j', async (key) => {
  const listener = jest.fn();
  const { backUrl } = await start(listener);
  await expect(fetch(backUrl, { headers: { ...key, [ADDRESS_HEADER]: '203.0.113.9' } })).rejects.toThrow();
  expect(listener).not.toHaveBeenCalled();
});

test('an upload and its answer both stream', async () => {
  const { url } = await start((request, response) => request.pipe(response));
  const upload = httpRequest(url, { method: 'POST' });
  upload.write('first,');
  const [answer] = await once(upload, 'response');
  upload.end('second');
  expect(await text(answer)).toBe('first,second');
});

test('a refused upload can be sent to its end, and the connection used again', async () => {
  const { port } = await start((request, response) =>
    response.writeHead(request.method === 'POST' ? 413 : 200, { 'Content-Length': 0 }).end(),
  );
  const body = Buffer.alloc(20_000_000);
  const socket = connect(port, '127.0.0.1');
  socket.write(`POST / HTTP/1.1\r\nHost: a\r\nContent-Length: ${body.length}\r\n\r\n`);
  socket.write(body);
  socket.write('GET / HTTP/1.1\r\nHost: a\r\nConnection: close\r\n\r\n');
  expect((await text(socket)).match(/HTTP\/1.1 \d+/g)).toEqual(['HTTP/1.1 413', 'HTTP/1.1 200']);
});

test('the back can refuse a body that never comes, and close the connection', async () => {
  const { port } = await start((_request, response) =>
    response.writeHead(408, { Connection: 'close' }).end(),
  );
  const socket = connect(port, '127.0.0.1');
  socket.write('POST / HTTP/1.1\r\nHost: a\r\nContent-Length: 100\r\n\r\n');
  expect(await text(socket)).toMatch(/^HTTP\/1.1 408/);
});

test('the back sees a caller leave, and never gets the request pipelined behind', async () => {
  const responses = [];
  const { port } = await start((_request, response) => responses.push(response) && response.write('row'));
  const socket = connect(port, '127.0.0.1');
  socket.write('GET / HTTP/1.1\r\nHost: a\r\n\r\n'.repeat(2));
  await once(socket, 'data');
  socket.destroy();
  await once(responses[0], 'close');
  expect(responses).toHaveLength(1);
});

test('a download that breaks off is not passed off as complete', async () => {
  const { url } = await start((_request, response) => response.write('half', () => response.destroy()));
  await expect(fetch(url).then((answer) => answer.text())).rejects.toThrow();
});

test('past the limit of calls under way, an address that has many is refused until some end', async () => {
  const held = [];
  let onHeld;
  const { url } = await start((request, response) => {
    if (request.url === '/hold') onHeld(held.push(response));
    else response.end();
  });
  const answers = [];
  async function hold(from, count) {
    for (let sent = 0; sent < count; sent += 1) {
      const call = httpRequest(`${url}/hold`, { headers: { 'x-from': from } }).end();
      answers.push(once(call, 'response').then(([answer]) => text(answer)));
      await new Promise((resolve) => (onHeld = resolve));
    }
  }
  const callFrom = (from) => fetch(url, { headers: { 'x-from': from } });

  await hold('flood', MAX_CALLS);
  const refusal = await callFrom('flood');
  expect([refusal.status, refusal.headers.get('retry-after')]).toEqual([503, '2']);
  expect(refusal.headers.get('access-control-allow-origin')).toBe('*');
  await hold('other', CALLS_PER_ADDRESS);
  expect((await callFrom('other')).status).toBe(503);
  expect((await callFrom('a third')).status).toBe(200);

  for (const response of held) response.end();
  await Promise.all(answers);
  expect((await callFrom('flood')).status).toBe(200);
}, 120_000);
