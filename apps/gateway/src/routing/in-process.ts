import { fieldProblem, type Operation } from '@shorthop/contracts';
import { requestIdOf } from '@shorthop/http';
import { messageOf, withRequestId } from '@shorthop/platform';
import type { RequestHandler, Router } from 'express';

function parseBody(bytes: Buffer): unknown {
  try {
    return JSON.parse(new TextDecoder().decode(bytes) || '{}');
  } catch (error) {
    throw fieldProblem('invalid_request', 'body', `is not valid JSON (${messageOf(error)})`);
  }
}

/** Passes admitted calls to the routes of a shortening in this thread. */
export function forwardInProcess(routes: Router): (operation: Operation) => RequestHandler {
  return () => (request, response, next) => {
    if (Buffer.isBuffer(request.body)) request.body = parseBody(request.body);
    withRequestId(requestIdOf(request), () => void routes(request, response, next));
  };
}
