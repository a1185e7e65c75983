import { operations, Problem, type Access, type Caller, type Operation } from '@shorthop/contracts';
import { callerOf, checkAccess, routePathOf } from '@shorthop/http';
import type { Request, RequestHandler, Response, Router } from 'express';
import type { LimitName } from '../rate-limits/limits';
import { limitAnonymousCreate, limitBulkCreate, type CreateLimitParts } from './create-limits';
import { limitMisses } from './miss-limit';
import { rawBodyReaders } from './raw-body';

interface ShorteningRouteParts extends CreateLimitParts {
  access: Access;
  forward: (operation: Operation) => RequestHandler;
}

const partOfShortening = new Set<Operation>([operations.createLink, operations.checkDestination]);

const oneACall = new Map<Operation, LimitName>([
  [operations.createLink, 'accountCreates'],
  [operations.reportLink, 'reports'],
  [operations.getLinkQr, 'qrCodes'],
]);

function checkInstanceAccess(access: Access, operation: Operation, caller: Caller): void {
  if (access !== 'public' && partOfShortening.has(operation) && caller.kind !== 'account') {
    throw new Problem('unauthorized', 'Shortening needs an account here. Sign in, or send an API key.');
  }
}

/** Lets through to shortening the calls that access and the rate limits allow. */
export function serveShortening(router: Router, parts: ShorteningRouteParts): void {
  const { access, forward, limiter } = parts;

  async function applyLimits(operation: Operation, request: Request, response: Response): Promise<void> {
    const caller = callerOf(response);
    if (operation === operations.createLink && caller.kind !== 'account')
      return limitAnonymousCreate(request, parts);
    const subject = caller.kind === 'account' ? caller.id : limiter.addressOf(request);
    if (operation === operations.createLinks) return limitBulkCreate(request, subject, limiter);
    if (operation.access === 'link') await limitMisses(subject, response, limiter);
    const checks = caller.kind === 'account' ? 'accountChecks' : 'anonymousChecks';
    const name = operation === operations.checkDestination ? checks : oneACall.get(operation);
    if (name) await limiter.take(name, subject);
  }

  for (const operation of Object.values<Operation>(operations)) {
    if (operation.service !== 'shortening') continue;
    const admit: RequestHandler = (_request, response, next) => {
      checkAccess(operation, callerOf(response));
      checkInstanceAccess(access, operation, callerOf(response));
      next();
    };
    const limit: RequestHandler = async (request, response, next) => {
      await applyLimits(operation, request, response);
      next();
    };
    router[operation.method](
      routePathOf(operation),
      admit,
      ...rawBodyReaders(operation),
      limit,
      forward(operation),
    );
  }
}
