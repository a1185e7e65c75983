import type { ServerResponse } from 'node:http';
import { Problem } from '@shorthop/contracts';
import { sendProblem } from '@shorthop/http';

// Made once, since stack traces would be much of the cost of a flood.
const BUSY = new Problem('unavailable', 'Shorthop is busy with other calls. Try again shortly.', {
  retryAfterSeconds: 2,
});

/** Refuses a call that has not reached the API thread, which is where other answers get their CORS headers. */
export function refuseAsBusy(response: ServerResponse): void {
  response.setHeader('Access-Control-Allow-Origin', '*');
  response.setHeader('Access-Control-Expose-Headers', 'Retry-After');
  sendProblem(response, BUSY);
}
