import { newIdempotencyKey, type CallOptions } from '@shorthop/client';
import { useRef } from 'react';

/** A short outage is bridged unseen. A longer wait, as under a rate limit, is reported. */
const RETRIES = { retries: 2, maxRetryWaitMs: 2_000 };

/**
 * Runs an account's create under an idempotency key. The key stays until the create has worked, so sending the
 * same body again after a lost answer gives the link that was made, not a second one or "taken".
 */
export function useIdempotentCreate(): <Result>(
  body: unknown,
  create: (options: CallOptions) => Promise<Result>,
) => Promise<Result> {
  const keys = useRef(new Map<string, string>());
  return async (body, create) => {
    const request = JSON.stringify(body);
    const idempotencyKey = keys.current.get(request) ?? newIdempotencyKey();
    keys.current.set(request, idempotencyKey);
    const result = await create({ ...RETRIES, idempotencyKey });
    keys.current.delete(request);
    return result;
  };
}
