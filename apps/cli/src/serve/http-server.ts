import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageClasses } from '@shorthop/http/message-classes';
import { messageOf, MINUTE_MS, OperatorError } from '@shorthop/platform';

export type HttpServer = Awaited<ReturnType<typeof listen>>;

/** Longer than load balancers keep an idle connection, or they would reuse one just as we close it. */
const KEEP_ALIVE_MS = 11 * MINUTE_MS;
const UPLOAD_DEADLINE_MS = 30 * MINUTE_MS;
/** Room for the longest destination, percent-encoded into a query. */
const MAX_HEAD_BYTES = 32 * 1024;
const MAX_EARLY_REQUESTS = 1000;
/** How long a stopping server goes on accepting, while it answers with `Connection: close`. */
const CLOSE_NOTICE_MS = 200;
const DRAIN_DEADLINE_MS = 12_000;

export async function listen(host: string, port: number, setting: string) {
  const early: [IncomingMessage, ServerResponse][] = [];
  let answer: RequestListener = (request, response) => {
    if (early.length < MAX_EARLY_REQUESTS) early.push([request, response]);
    else response.writeHead(503, { 'Retry-After': 1, 'Cache-Control': 'no-store' }).end();
  };
  const server = createServer(
    {
      ...messageClasses,
      keepAliveTimeout: KEEP_ALIVE_MS,
      requestTimeout: UPLOAD_DEADLINE_MS,
      maxHeaderSize: MAX_HEAD_BYTES,
    },
    (request, response) => answer(request, response),
  );

  try {
    await once(server.listen({ host, port, backlog: 4096 }), 'listening');
  } catch (error) {
    const isBusy = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    throw new OperatorError(
      isBusy
        ? `port ${port} on ${host} is in use; stop what is using it, or set ${setting}`
        : `cannot listen on port ${port} of ${host} (${messageOf(error)}); check SHORTHOP_HOST and ${setting}`,
    );
  }

  const bound = server.address() as AddressInfo;
  return {
    port: bound.port,
    url: `http://${isIPv6(bound.address) ? `[${bound.address}]` : bound.address}:${bound.port}`,
    /** Requests that came earlier have been waiting for this. */
    answerWith(listener: RequestListener): void {
      answer = listener;
      for (const [request, response] of early.splice(0)) listener(request, response);
    },
    async stop(): Promise<void> {
      // Busy clients are told to hang up, since closing under one that is about to send would fail its request.
      const listener = answer;
      answer = (request, response) => listener(request, response.setHeader('Connection', 'close'));
      await sleep(CLOSE_NOTICE_MS);

      const closed = once(server.close(), 'close');
      const sweep = setInterval(() => server.closeIdleConnections(), CLOSE_NOTICE_MS);
      const cutOff = setTimeout(() => server.closeAllConnections(), DRAIN_DEADLINE_MS);
      await closed;
      clearInterval(sweep);
      clearTimeout(cutOff);
    },
  };
}
