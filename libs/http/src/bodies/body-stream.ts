import type { IncomingMessage } from 'node:http';
import { finished, Transform, type Readable } from 'node:stream';
import { Problem } from '@shorthop/contracts';
import { CallerGoneError, SECOND_MS } from '@shorthop/platform';

/** About 4 kbit/s, which the worst mobile connection manages. */
const CHECK_EVERY_MS = 30 * SECOND_MS;
const MIN_BYTES_PER_CHECK = 16 * 1024;

/**
 * A request's body, as a stream that fails if its sender stalls or leaves. Destroying it discards the rest of the
 * body and keeps the connection, so that the sender can still read why it was refused.
 */
export function bodyStreamOf(request: IncomingMessage): Readable {
  let bytesSinceCheck = 0;
  const body = new Transform({
    transform(chunk: Buffer, _encoding, done) {
      bytesSinceCheck += chunk.length;
      done(null, chunk);
    },
  });

  const checks = setInterval(() => {
    const isWaitingForUs = body.writableNeedDrain || body.writableEnded;
    if (bytesSinceCheck < MIN_BYTES_PER_CHECK && !isWaitingForUs) {
      const detail = 'The upload stalled before it was complete. Check your connection and send it again.';
      body.destroy(new Problem('request_timeout', detail));
    }
    bytesSinceCheck = 0;
  }, CHECK_EVERY_MS);

  finished(request, (error) => error && body.destroy(new CallerGoneError()));
  finished(body, () => {
    clearInterval(checks);
    request.unpipe(body).resume();
  });
  return request.pipe(body);
}
