import { once } from 'node:events';
import { connect, createServer, type AddressInfo, type Socket } from 'node:net';
import { LOOPBACK } from '@shorthop/cluster';

export interface Relay {
  /** As `host:port`. */
  address: string;
  /** Sees what clients send. Answering false keeps it from the server. */
  letsThrough: (request: Buffer) => boolean;
  /** Called when the server has replied to `request`. The client gets the reply once this resolves. */
  beforeReply: (request: Buffer) => Promise<unknown>;
  close(): void;
}

/** Stands between a service and a server on this machine, to catch the service at one exact step. */
export async function startRelay(serverPort: number): Promise<Relay> {
  const sockets = new Set<Socket>();
  const server = createServer({ noDelay: true }, (client) => {
    const onward = connect({ port: serverPort, host: LOOPBACK, noDelay: true });
    let lastRequest: Buffer = Buffer.alloc(0);
    let replies: Promise<unknown> = Promise.resolve();
    client.on('data', (request) => {
      lastRequest = request;
      if (relay.letsThrough(request)) onward.write(request);
    });
    onward.on('data', (reply) => {
      replies = Promise.all([replies, relay.beforeReply(lastRequest)]).then(() => client.write(reply));
    });
    client.on('close', () => onward.end());
    onward.on('close', () => client.destroy());
    for (const socket of [client, onward]) sockets.add(socket.on('error', () => undefined));
  });
  await once(server.listen(0, LOOPBACK), 'listening');
  const relay: Relay = {
    address: `${LOOPBACK}:${(server.address() as AddressInfo).port}`,
    letsThrough: () => true,
    beforeReply: async () => undefined,
    close() {
      server.close();
      for (const socket of sockets) socket.destroy();
    },
  };
  return relay;
}
