import type { KeyObject } from 'node:crypto';
import type { RequestListener } from 'node:http';
import { Problem } from '@shorthop/contracts';
import { withRequestId } from '@shorthop/platform';
import type { Router } from 'express';
import { createApp } from './express-app';
import { setCaller } from './operation-routes';
import { answerWithProblem } from './problem-responses';
import { observeRequests, requestIdOf } from './request-log';
import { setAddressKey } from './requester';
import { readShareKey, readSignedCaller } from './signed-calls';

/** Serves a role's part of the API to calls that a gateway in another process signed, and to nobody else. */
export function createSignedApi(role: string, routes: Router, callKey: KeyObject): RequestListener {
  return createApp()
    .use(observeRequests(role))
    .use((request, response, next) => {
      setCaller(response, readSignedCaller(callKey, request));
      setAddressKey(response, readShareKey(request));
      withRequestId(requestIdOf(request), next);
    })
    .use(routes)
    .use(() => {
      throw new Problem(
        'not_found',
        `The ${role} service has no such call. It may be older than the gateway.`,
      );
    })
    .use(answerWithProblem);
}
