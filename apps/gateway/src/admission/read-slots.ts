import { onResponseEnd, requesterOf } from '@shorthop/http';
import { createFairQueue } from '@shorthop/platform';
import type { RequestHandler } from 'express';

/**
 * Lets each caller run a few reads at once, and queues the rest. A page stays in memory until its reader has taken it,
 * so without this one caller could have hundreds of them built.
 */
export function createReadSlots(): RequestHandler {
  const reads = createFairQueue({
    name: 'its queue of reads',
    concurrency: Infinity,
    concurrencyPerRequester: 8,
    maxWaiting: 2000,
  });
  return (_request, response, next) =>
    reads(requesterOf(response), () => {
      next();
      return new Promise<void>((resolve) => onResponseEnd(response, resolve));
    });
}
