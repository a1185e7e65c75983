import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import { log } from '@shorthop/platform';
import type { RequestHandler } from 'express';
import { Histogram } from 'prom-client';

export const REQUEST_ID_HEADER = 'x-request-id';

const durations = new Histogram({
  name: 'shorthop_request_duration_seconds',
  help: 'API calls and calls between services, by route pattern and status.',
  labelNames: ['role', 'route', 'status'],
  buckets: [0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5],
});

/** The caller's own id if it is a plain one, so that a call can be followed from a proxy in front of us. */
export function requestIdOf(request: IncomingMessage): string {
  const given = request.headers[REQUEST_ID_HEADER];
  return typeof given === 'string' && /^[\w.-]{1,64}$/.test(given) ? given : randomUUID();
}

export interface FinishedRequest {
  role: string;
  /** A pattern, never a path: paths hold codes. */
  route: string;
  status: number;
  requestId: string;
  durationMs: number;
}

export function measureRequest({ role, route, status, durationMs }: FinishedRequest): void {
  durations.observe({ role, route, status }, durationMs / 1000);
}

export function logRequest({ role, route, status, requestId, durationMs }: FinishedRequest): void {
  log.info({ role, request_id: requestId, route, status, duration_ms: Math.round(durationMs) }, 'request');
}

/** Gives each request an id, on the request and its response, and logs and measures it when it ends. */
export function observeRequests(role: string): RequestHandler {
  return (request, response, next) => {
    const startedAt = performance.now();
    const requestId = requestIdOf(request);
    request.headers[REQUEST_ID_HEADER] = requestId;
    response.setHeader('X-Request-Id', requestId);
    response.once('close', () => {
      const pattern = (request.route as { path: unknown } | undefined)?.path;
      const route = typeof pattern === 'string' ? `${request.method} ${pattern}` : 'other';
      const finished = {
        role,
        route,
        status: response.statusCode,
        requestId,
        durationMs: performance.now() - startedAt,
      };
      measureRequest(finished);
      logRequest(finished);
    });
    next();
  };
}
