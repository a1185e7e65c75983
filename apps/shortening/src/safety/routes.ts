import { operations } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Domains } from '@shorthop/links';
import type { Router } from 'express';
import { checkDestination } from '../links/destination';
import type { Safety } from './safety';

export function serveChecks(router: Router, safety: Safety, domains: Domains): void {
  route(router, operations.checkDestination, async ({ body }) => ({
    status: 200,
    body: { check_token: await safety.check(checkDestination(body.long_url, domains)) },
  }));
}
