import { operations, type Operation } from '@shorthop/contracts';
import { routePathOf, setCaller } from '@shorthop/http';
import type { RequestHandler, Router } from 'express';
import type { Callers } from './identify';

const asStranger: RequestHandler = (_request, response, next) => {
  setCaller(response, { kind: 'anonymous' });
  next();
};

/** Goes before every other API route. */
export function identifyCallers(router: Router, { identify }: Callers): void {
  for (const operation of Object.values<Operation>(operations)) {
    // A client must be able to sign in or refresh while it still sends a token that has run out.
    const ignoresCredentials = operation.service === 'gateway' && operation.access === 'anyone';
    router[operation.method](routePathOf(operation), ignoresCredentials ? asStranger : identify);
  }
}
