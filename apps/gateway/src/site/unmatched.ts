import { API_PREFIX, operations, Problem, type Operation } from '@shorthop/contracts';
import { routePathOf } from '@shorthop/http';
import type { RequestHandler, Router } from 'express';
import { PAGE_PATHS } from './web-app';

function noteAllowed(method: string): RequestHandler {
  return (_request, response, next) => {
    const known = (response.locals.allowed ?? []) as string[];
    response.locals.allowed = [...known, ...(method === 'get' ? ['GET', 'HEAD'] : [method.toUpperCase()])];
    next();
  };
}

/** Goes after every route: 405 for a path that other methods serve, else 404. */
export function refuseUnmatched(router: Router): void {
  for (const operation of Object.values<Operation>(operations)) {
    router.route(routePathOf(operation)).all(noteAllowed(operation.method));
  }
  for (const path of PAGE_PATHS) router.route(path).all(noteAllowed('get'));

  router.use((request, response) => {
    const allowed = (response.locals.allowed as string[] | undefined)?.join(', ');
    if (!allowed)
      throw new Problem(
        'not_found',
        `There is nothing here. ${API_PREFIX}/openapi.json lists the API's calls.`,
      );
    response.set('Allow', allowed);
    throw new Problem('method_not_allowed', `This path does not take ${request.method}. Use ${allowed}.`);
  });
}
