import type { RequestListener } from 'node:http';

/**
 * The gateway sends a write's headers first, and its body only once the instance has shown that it is awake. Until
 * then it may take the call elsewhere, so an instance must not act on headers that it finds when it wakes up.
 */
export function awaitingGoAhead(listener: RequestListener): RequestListener {
  return (request, response) => {
    const { expect, 'content-length': length = '0', 'transfer-encoding': encoding } = request.headers;
    const bodyFollows = expect !== undefined && (length !== '0' || encoding !== undefined);
    if (bodyFollows) request.once('readable', () => setImmediate(listener, request, response));
    else listener(request, response);
  };
}
