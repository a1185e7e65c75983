import type { IncomingMessage, ServerResponse } from 'node:http';
import { createFairQueue, withDeadline } from '@shorthop/platform';
import { refuseAsBusy } from './refuse-as-busy';

const SMALL_BODY_BYTES = 32 * 1024;
/** A turn ends when its body is in, or after this long, so a slow sender keeps nobody waiting. */
const TURN_MS = 50;

function hasLargeBody({ headers }: IncomingMessage): boolean {
  return headers['transfer-encoding'] !== undefined || Number(headers['content-length']) > SMALL_BODY_BYTES;
}

function refuseUnread(request: IncomingMessage, response: ServerResponse): void {
  // Left to Node, the body would be read and dropped until the connection has closed, which is most of a refusal's cost.
  response.once('finish', () => request.socket.destroy());
  refuseAsBusy(response.setHeader('Connection', 'close'));
}

type Pace = (
  request: IncomingMessage,
  response: ServerResponse,
  addressKey: string,
  handOver: () => void,
) => void;

/**
 * Starts large bodies a few at a time. Merely copying thousands of them to the API thread would keep both threads busy
 * for seconds, so those that the queue has no room for are refused unread.
 */
export function createLargeBodyPacer(): Pace {
  const turns = createFairQueue({ name: 'its queue of large calls', concurrency: 2, maxWaiting: 200 });

  return (request, response, addressKey, handOver) => {
    if (!hasLargeBody(request)) {
      handOver();
      return;
    }
    // Callers without credentials seldom send much, so they all share one place in the rotation.
    const { authorization, cookie, 'x-api-key': apiKey } = request.headers;
    const key = (authorization ?? cookie ?? apiKey) === undefined ? 'anonymous' : addressKey;
    turns({ key }, async () => {
      if (request.destroyed) return;
      handOver();
      await withDeadline(new Promise((resolve) => request.once('close', resolve)), TURN_MS);
    }).catch(() => refuseUnread(request, response));
  };
}
