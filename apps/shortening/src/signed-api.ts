import type { RequestListener } from 'node:http';
import { Problem } from '@shorthop/contracts';
import {
  answerWithProblem,
  createApp,
  deriveCallKey,
  observeRequests,
  readSignedCaller,
  requestIdOf,
  setCaller,
} from '@shorthop/http';
import { withRequestId } from '@shorthop/platform';
import type { Router } from 'express';

/** Serves `routes` to calls that a gateway signed, and to nobody else. */
export function createSignedApi(routes: Router, secret: string): RequestListener {
  const callKey = deriveCallKey(secret);
  return createApp()
    .use(observeRequests('shortening'))
    .use((request, response, next) => {
      setCaller(response, readSignedCaller(callKey, request));
      withRequestId(requestIdOf(request), next);
    })
    .use(routes)
    .use(() => {
      throw new Problem('not_found', 'Shortening has no such call. It may be older than the gateway.');
    })
    .use(answerWithProblem);
}
