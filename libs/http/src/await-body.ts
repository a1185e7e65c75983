import type { RequestListener } from 'node:http';

/**
 * Holds back a request that has `Expect: 100-continue` until its body starts. Until the gateway sends the body it may
 * retry the call elsewhere, so an instance that was frozen must not act on the headers alone when it wakes up.
 */
export function afterBodyStarts(listener: RequestListener): RequestListener {
  return (request, response) => {
    const { expect, 'content-length': length = '0', 'transfer-encoding': encoding } = request.headers;
    const bodyFollows = expect !== undefined && (length !== '0' || encoding !== undefined);
    if (bodyFollows) request.once('readable', () => setImmediate(listener, request, response));
    else listener(request, response);
  };
}
