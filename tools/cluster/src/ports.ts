import { randomInt } from 'node:crypto';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

const handedOut = new Set<number>();

function isFree(port: number): Promise<boolean> {
  return new Promise((resolve) => {
    const server = createServer().once('error', () => resolve(false));
    server.listen(port, LOOPBACK, () => server.close(() => resolve(true)));
  });
}

/** From below the range that outgoing connections use, so that it is still free when its server restarts. */
export async function freePort(): Promise<number> {
  const port = randomInt(15_000, 32_000);
  if (handedOut.has(port)) return freePort();
  handedOut.add(port);
  return (await isFree(port)) ? port : freePort();
}
