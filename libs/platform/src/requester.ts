import { AsyncLocalStorage } from 'node:async_hooks';
import { UnavailableError } from './errors';

/** On whose behalf work is done, so that costly work can be shared fairly. */
export interface Requester {
  /** An account's id, or the address of someone who is not signed in. */
  key: string;
  /** Aborts when nobody is waiting for the result any more. */
  signal?: AbortSignal;
}

/** Ends work whose result nobody would read. It is expected, so it is not logged. */
export class CallerGoneError extends UnavailableError {
  constructor() {
    super('the connection to the caller');
  }
}

const storage = new AsyncLocalStorage<Requester>();
const SHORTHOP_ITSELF: Requester = { key: '' };

/** Like `withRequestId`, this must not be called on a thread that answers visits. */
export function withRequester<T>(requester: Requester, work: () => T): T {
  return storage.run(requester, work);
}

export function currentRequester(): Requester {
  return storage.getStore() ?? SHORTHOP_ITSELF;
}
