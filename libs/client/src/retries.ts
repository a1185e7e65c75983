import { ApiError, ConnectionError, UnexpectedResponseError } from './errors';
import type { CallOptions } from './options';

const FIRST_WAIT_MS = 250;
const LONGEST_BACKOFF_MS = 8_000;
const OUTAGE_STATUSES = [502, 503, 504];

/** Not `crypto.randomUUID`, which a page served over plain HTTP lacks. */
export function newIdempotencyKey(): string {
  return crypto.getRandomValues(new Uint32Array(4)).join('-');
}

function isOutage(error: unknown): boolean {
  if (error instanceof ApiError) return error.code === 'unavailable';
  if (error instanceof UnexpectedResponseError) return OUTAGE_STATUSES.includes(error.status);
  return error instanceof ConnectionError;
}

/** Exponential backoff, with jitter so that clients which failed together do not return together. */
function waitMsAfter(error: unknown, failures: number): number {
  if (error instanceof ApiError && error.retryAfterSeconds) return error.retryAfterSeconds * 1000;
  return Math.min(FIRST_WAIT_MS * 2 ** failures, LONGEST_BACKOFF_MS) * (0.5 + Math.random() / 2);
}

/** Ends early if the signal aborts. */
function sleep(ms: number, signal?: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    const wake = (): void => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', wake);
      resolve();
    };
    const timer = setTimeout(wake, ms);
    signal?.addEventListener('abort', wake);
  });
}

/**
 * A call refused by a rate limit changed nothing, so it can always be sent again. After an outage nobody knows whether
 * it was carried out, so it is sent again only if `isRepeatable`.
 */
export async function withRetries<Result>(
  attempt: () => Promise<Result>,
  isRepeatable: boolean,
  { retries = 3, maxRetryWaitMs = 60_000, signal }: CallOptions,
): Promise<Result> {
  for (let failures = 0; ; failures++) {
    signal?.throwIfAborted();
    try {
      return await attempt();
    } catch (error) {
      signal?.throwIfAborted();
      const isLimited = error instanceof ApiError && error.code === 'rate_limited';
      const waitMs = waitMsAfter(error, failures);
      const mayRetry = isLimited || (isRepeatable && isOutage(error));
      if (!mayRetry || failures >= retries || waitMs > maxRetryWaitMs) throw error;
      await sleep(waitMs, signal);
    }
  }
}
