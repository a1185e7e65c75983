import { callerOf, onResponseEnd, setCaller } from '@shorthop/http';
import { log } from '@shorthop/platform';
import type { Response } from 'express';
import { countRefusal, type Limiter } from '../rate-limits/limiter';

const MISS_STATUSES = [403, 404];

/**
 * A 403 or 404 reveals whether a code exists, so each call is charged as a miss and refunded if it was none. A caller
 * past the limit is not refused here but marked, so that shortening still serves that caller's own links.
 */
export async function limitMisses(subject: string, response: Response, limiter: Limiter): Promise<void> {
  const { granted, refund, retryAfterSeconds } = await limiter.tryCharge('linkMisses', subject);
  const caller = callerOf(response);
  if (!granted && caller.kind !== 'anonymous') {
    setCaller(response, { ...caller, missesResumeInSeconds: retryAfterSeconds });
  }
  onResponseEnd(response, () => {
    if (!granted && response.statusCode === 429) countRefusal('linkMisses');
    if (MISS_STATUSES.includes(response.statusCode)) return;
    refund().catch((error: unknown) => log.debug({ err: error }, 'cannot refund a rate limit'));
  });
}
