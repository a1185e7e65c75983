import { workspaceOperations, type Operation } from '@shorthop/contracts';
import { callerOf, routePathOf } from '@shorthop/http';
import type { Router } from 'express';
import type { Limiter } from '../rate-limits/limiter';

/** A change to a workspace counts as an edit by its caller, so that more workspaces allow no more. */
export function limitWorkspaceChanges(router: Router, limiter: Limiter): void {
  for (const operation of Object.values<Operation>(workspaceOperations)) {
    if (operation.method === 'get') continue;
    router[operation.method](routePathOf(operation), async (request, response, next) => {
      const caller = callerOf(response);
      await limiter.charge('edits', caller.kind === 'account' ? caller.id : limiter.addressOf(request));
      next();
    });
  }
}
