import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { isMongoOutage } from './errors';

test.each([
  ['hangs up', (socket) => socket.end()],
  ['resets the connection', (socket) => socket.resetAndDestroy()],
])('the bare error of a socket whose server %s is an outage', async (_, leave) => {
  const server = createServer((socket) => socket.once('data', () => leave(socket)));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const socket = connect(server.address().port, '127.0.0.1').resume();
  socket.on('finish', () => socket.write('too late')).write('command');
  const [error] = await once(socket, 'error');
  server.close();
  expect(isMongoOutage(error)).toBe(true);
});

test('a mistake in our own code is not an outage', () => {
  expect(isMongoOutage(new TypeError('x is not a function'))).toBe(false);
});
