import { randomInt } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { createServer } from 'node:net';

export const LOOPBACK = '127.0.0.1';

/**
 * False if a server listens there, or if any process has claimed the port before. The claim is the UDP port of the same
 * number, held until this process ends, so it lasts while the server starts or is down.
 */
export async function claimPort(port: number): Promise<boolean> {
  const claim = createSocket('udp4').unref();
  try {
    await once(claim.bind(port, LOOPBACK), 'listening');
    const server = createServer().listen(port, LOOPBACK);
    await once(server, 'listening');
    await once(server.close(), 'close');
    return true;
  } catch (error) {
    claim.close();
    if ((error as NodeJS.ErrnoException).code === 'EADDRINUSE') return false;
    throw error;
  }
}

/** From below the range that the system hands out, so that it is still free when its server restarts. */
export async function freePort(): Promise<number> {
  const port = randomInt(15_000, 32_000);
  return (await claimPort(port)) ? port : freePort();
}
