import { AsyncLocalStorage } from 'node:async_hooks';

const storage = new AsyncLocalStorage<string>();

/**
 * Tags every log line and outgoing call made by `work`. Never call it on a thread that answers visits:
 * its first use turns on async hooks, which slow the whole thread on Node 20.
 */
export function withRequestId<T>(requestId: string, work: () => T): T {
  return storage.run(requestId, work);
}

export function currentRequestId(): string | undefined {
  return storage.getStore();
}
