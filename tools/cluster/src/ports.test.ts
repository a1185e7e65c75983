import { once } from 'node:events';
import { createServer } from 'node:net';
import { claimPort, freePort, LOOPBACK } from './ports';

test('a port is handed out once, and its server can still listen on it', async () => {
  const port = await freePort();
  expect(await claimPort(port)).toBe(false);
  const server = createServer().listen(port, LOOPBACK);
  await once(server, 'listening');
  server.close();
});

test('a port on which a server listens cannot be claimed', async () => {
  const server = createServer().listen(0, LOOPBACK);
  await once(server, 'listening');
  expect(await claimPort(server.address().port)).toBe(false);
  server.close();
});
