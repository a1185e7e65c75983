import type { KeyObject } from 'node:crypto';
import { Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import { Stream } from 'node:stream';
import type { Operation } from '@shorthop/contracts';
import {
  callerHeaders,
  callerOf,
  REQUEST_ID_HEADER,
  requesterOf,
  shareHeaders,
  type Target,
  type Upstream,
} from '@shorthop/http';
import type { Request, RequestHandler, Response } from 'express';
import { createProxyMiddleware } from 'http-proxy-middleware';
import { exchange } from './exchange';

interface Dispatch {
  origin: string;
  send(outgoing: ClientRequest): void;
}

/** Shorter than any Node server keeps an idle connection, so that we are the side that closes it. */
const IDLE_CONNECTION_MS = 4000;
const ALWAYS_PASSED = ['host', 'accept', 'content-type', REQUEST_ID_HEADER];
const PASSED_WITH_UPLOAD = ['content-length', 'content-encoding'];

/** Nothing else that a client sent reaches a service: no cookie, no credentials, no claim of who it is. */
function headersPassedFor({ headers, upload }: Operation): Set<string> {
  return new Set([
    ...ALWAYS_PASSED,
    ...Object.keys(headers?.shape ?? {}),
    ...(upload ? PASSED_WITH_UPLOAD : []),
  ]);
}

/** Proxies `request.body`, a Buffer, to another process, or streams the request if the operation is an upload. */
export function createForwarder(
  upstream: Upstream,
  callKey: KeyObject,
  checkEveryMs = 1000,
): (operation: Operation) => RequestHandler {
  const agent = new Agent({ keepAlive: true, timeout: IDLE_CONNECTION_MS });
  const dispatches = new WeakMap<IncomingMessage, Dispatch>();

  const proxy = createProxyMiddleware<Request, Response>({
    agent,
    router: (request) => dispatches.get(request)?.origin,
    // The proxy pipes this in place of the request, whose body `exchange` sends when the time is right.
    buffer: Object.assign(new Stream(), { pipe: <Target>(target: Target) => target }),
    ejectPlugins: true,
    plugins: [
      (server) => {
        server.on('proxyReq', (outgoing, request) => dispatches.get(request)?.send(outgoing));
        server.on('proxyRes', ({ headers }, _request, response) => {
          // The service's connection is no business of the client's.
          headers.connection = response.shouldKeepAlive ? 'keep-alive' : 'close';
          delete headers['keep-alive'];
        });
        // `exchange` hears of each failure from the outgoing request itself.
        server.on('error', () => undefined);
      },
    ],
  });

  return (operation) => {
    const passed = headersPassedFor(operation);
    return async (request, response) => {
      // Node has answered it already, and the proxy skips its hooks for a request that has it.
      delete request.headers.expect;
      const attempt = (target: Target): Promise<void> =>
        new Promise((resolve, reject) => {
          const send = (outgoing: ClientRequest): void => {
            for (const name of outgoing.getHeaderNames()) if (!passed.has(name)) outgoing.removeHeader(name);
            const call = { method: outgoing.method, url: outgoing.path };
            const identity = {
              ...callerHeaders(callKey, call, callerOf(response)),
              ...shareHeaders(callKey, requesterOf(response).key),
            };
            for (const [name, value] of Object.entries(identity)) outgoing.setHeader(name, value);
            outgoing.setHeader('connection', 'keep-alive');
            resolve(exchange({ operation, request, response, outgoing, target, checkEveryMs }));
          };
          dispatches.set(request, { origin: target.instance.origin, send });
          void proxy(request, response, reject);
        });
      await upstream.call(attempt, { safeToRetry: operation.method === 'get' });
    };
  };
}
