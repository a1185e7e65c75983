import { setMaxListeners } from 'node:events';
import type { ServerResponse } from 'node:http';
import type { Caller } from '@shorthop/contracts';
import { CallerGoneError, type Requester } from '@shorthop/platform';
import type { Response } from 'express';

interface HttpRequester extends Required<Requester> {
  isAccount: boolean;
}

/** Calls `listener` once, when the answer has been sent or the caller has gone, which may be now. */
export function onResponseEnd(response: ServerResponse, listener: () => void): void {
  if (response.destroyed) listener();
  else response.once('close', listener);
}

/** The gateway says which address an anonymous call came from. Other processes get a pseudonym of it. */
export function setAddressKey(response: Response, addressKey: string): void {
  response.locals.addressKey = addressKey;
}

function createRequester(response: Response): HttpRequester {
  const { caller, addressKey = 'anonymous' } = response.locals as { caller: Caller; addressKey?: string };
  const gone = new AbortController();
  // A bulk call queues many jobs, and each listens.
  setMaxListeners(0, gone.signal);
  onResponseEnd(response, () => {
    if (!response.writableEnded) gone.abort(new CallerGoneError());
  });
  // Anyone can make up a management token, so its holder counts as an address.
  const isAccount = caller.kind === 'account';
  return { key: isAccount ? caller.id : addressKey, isAccount, signal: gone.signal };
}

export function requesterOf(response: Response): HttpRequester {
  response.locals.requester ??= createRequester(response);
  return response.locals.requester as HttpRequester;
}
