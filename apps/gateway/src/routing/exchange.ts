import type { ClientRequest } from 'node:http';
import { DEFAULT_MAX_BODY_BYTES, type Operation } from '@shorthop/contracts';
import { NoAnswer, type Target } from '@shorthop/http';
import { MINUTE_MS, SECOND_MS, TIMED_OUT, withDeadline } from '@shorthop/platform';
import type { Request, Response } from 'express';

interface Exchange {
  operation: Operation;
  request: Request;
  response: Response;
  outgoing: ClientRequest;
  target: Target;
  /** How often to check that the instance is awake. */
  checkEveryMs: number;
}

/** How many checks the only instance left may stay silent for. Any other gets one. */
const MAX_SILENT_CHECKS = 5;
const SILENCE_MS = 15 * SECOND_MS;
/** An import, export or bulk create takes as long as it takes, but never this long without a byte. */
const BULK_SILENCE_MS = 5 * MINUTE_MS;
/** Every write has a body, because its arrival is what tells the service to act. */
const EMPTY_BODY = Buffer.from('{}');

function isBulky({ upload, maxBodyBytes = 0 }: Operation): boolean {
  return upload !== undefined || maxBodyBytes > DEFAULT_MAX_BODY_BYTES;
}

function bodyOf({ operation, request }: Exchange): Buffer | undefined {
  if (operation.method === 'get' || operation.upload) return undefined;
  const body: unknown = request.body;
  return Buffer.isBuffer(body) && body.length > 0 ? body : EMPTY_BODY;
}

/**
 * False if the instance has stopped replying to any call at all. One that is only busy may take seconds to accept a
 * new connection, and moving the call would just put it at the back of another queue.
 */
async function isAwake(replied: Promise<unknown>, { target, checkEveryMs }: Exchange): Promise<boolean> {
  let silentChecks = 0;
  for (let waitedMs = 0; waitedMs < SILENCE_MS; waitedMs += checkEveryMs) {
    const { heardAt } = target.instance;
    if ((await withDeadline(replied, checkEveryMs)) !== TIMED_OUT) return true;
    silentChecks = target.instance.heardAt > heardAt ? 0 : silentChecks + 1;
    if (silentChecks >= (target.hasAlternative() ? 1 : MAX_SILENT_CHECKS)) break;
  }
  return false;
}

/**
 * Carries one attempt at a call until its answer starts. The headers go first, with `Expect: 100-continue`, and the body
 * only when the instance replies. So a write that meets a dead or frozen instance, or a connection that was just
 * closed, has certainly not been acted on, and can go to another.
 */
export function exchange(parts: Exchange): Promise<void> {
  const { operation, request, response, outgoing, target } = parts;
  const body = bodyOf(parts);
  const giveUp = (): void => void outgoing.destroy(new Error('no answer in time'));
  const abandon = (): void => void outgoing.destroy();
  let isBodySent = false;
  const noteReply = (): void => void (target.instance.heardAt = performance.now());
  const replied = new Promise((resolve) =>
    outgoing.once('continue', resolve).once('response', resolve).once('close', resolve),
  );
  void isAwake(replied, parts).then((awake) => awake || giveUp());

  return new Promise((resolve, reject) => {
    outgoing.once('continue', () => {
      noteReply();
      isBodySent = true;
      outgoing.setTimeout(isBulky(operation) ? BULK_SILENCE_MS : SILENCE_MS, giveUp);
      if (operation.upload) request.pipe(outgoing);
      else outgoing.end(body);
    });

    outgoing.once('response', (answer) => {
      noteReply();
      outgoing.setTimeout(BULK_SILENCE_MS);
      // Cutting the connection is the only way left to tell the client that a download is incomplete.
      answer.once('error', () => response.destroy());
      resolve();
    });

    outgoing.on('error', (error) => {
      if (response.destroyed) resolve();
      else reject(new NoAnswer(isBodySent, error));
    });

    outgoing.once('close', () => {
      response.off('close', abandon);
      // The rest of a refused upload is discarded, so that its sender gets as far as reading the refusal.
      if (isBodySent) request.unpipe(outgoing).resume();
    });

    if (response.destroyed) {
      abandon();
      return;
    }
    response.once('close', abandon);
    if (body) outgoing.setHeader('content-length', body.length);
    else if (operation.upload && !outgoing.hasHeader('content-length')) {
      outgoing.setHeader('transfer-encoding', 'chunked');
    }
    outgoing.setHeader('expect', '100-continue');
    outgoing.flushHeaders();
  });
}
