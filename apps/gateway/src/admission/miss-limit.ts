import { callerOf, setCaller } from '@shorthop/http';
import { log } from '@shorthop/platform';
import type { Response } from 'express';
import { countRefusal, type Limiter } from '../rate-limits/limiter';

const MISS_STATUSES = [403, 404];

/**
 * A miss tells whether a code exists. It is paid for first, or guesses sent at once would all get through.
 * Past the limit the call still goes on, marked, so that shortening serves the caller's own links and no others.
 */
export async function limitMisses(subject: string, response: Response, limiter: Limiter): Promise<void> {
  const outcome = await limiter.tryTake('linkMisses', subject);
  if ('giveBack' in outcome) {
    response.once('close', () => {
      if (MISS_STATUSES.includes(response.statusCode)) return;
      outcome
        .giveBack()
        .catch((error: unknown) => log.debug({ err: error }, 'cannot give back to a rate limit'));
    });
    return;
  }
  const caller = callerOf(response);
  if (caller.kind !== 'anonymous')
    setCaller(response, { ...caller, missesResumeInSeconds: outcome.retryAfterSeconds });
  response.once('close', () => {
    if (response.statusCode === 429) countRefusal('linkMisses');
  });
}
