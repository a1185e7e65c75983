import type { ServerResponse } from 'node:http';
import { onResponseEnd } from '@shorthop/http';

export const MAX_CALLS = 2000;
/** An address may always have this many, so that another's flood does not shut it out. */
export const CALLS_PER_ADDRESS = 8;

/** Counts a call until its answer ends, or returns false if there is no room for it. */
type AdmitCall = (addressKey: string, response: ServerResponse) => boolean;

/** Bounds the calls under way. Otherwise a flood would queue in the API thread until its callers had all given up. */
export function createCallLimit(): AdmitCall {
  const callsByAddress = new Map<string, number>();
  let calls = 0;

  function add(addressKey: string, change: number): void {
    const own = (callsByAddress.get(addressKey) ?? 0) + change;
    if (own === 0) callsByAddress.delete(addressKey);
    else callsByAddress.set(addressKey, own);
    calls += change;
  }

  return (addressKey, response) => {
    if (calls >= MAX_CALLS && (callsByAddress.get(addressKey) ?? 0) >= CALLS_PER_ADDRESS) return false;
    add(addressKey, 1);
    onResponseEnd(response, () => add(addressKey, -1));
    return true;
  };
}
