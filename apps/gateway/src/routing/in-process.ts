import type { Operation } from '@shorthop/contracts';
import { requestIdOf } from '@shorthop/http';
import { withRequestId } from '@shorthop/platform';
import type { RequestHandler, Router } from 'express';

/** Passes admitted calls to the routes of a shortening in this thread. */
export function forwardInProcess(routes: Router): (operation: Operation) => RequestHandler {
  return () => (request, response, next) => {
    withRequestId(requestIdOf(request), () => void routes(request, response, next));
  };
}
