import type { ServerResponse } from 'node:http';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import { fieldProblem, Problem } from '@shorthop/contracts';
import { createByteBudget, type Eviction } from '@shorthop/platform';
import { onResponseEnd } from '../requester';
import { bodyStreamOf } from './body-stream';

interface Sender {
  key: string;
  isAccount: boolean;
}

export interface Body {
  bytes: Buffer;
  /** Counts memory that is made from the body against the same budget. Throws if there is no room. */
  reserveMore: (bytes: number) => void;
}

const KIB = 1024;
const MIB = 1024 * KIB;
const SMALL_BODY_BYTES = 32 * KIB;
/** What a Buffer costs beyond its content, which matters when a body arrives a byte at a time. */
const CHUNK_OVERHEAD_BYTES = 256;

// Apart, so that large bodies cannot crowd out ordinary calls, nor strangers crowd out accounts.
const smallBodies = createByteBudget(16 * MIB);
const largeAnonymousBodies = createByteBudget(16 * MIB);
const largeAccountBodies = createByteBudget(64 * MIB);

const decompressors = new Map([
  ['gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

function tooLarge(maxBytes: number): Problem {
  const size = maxBytes >= MIB ? `${maxBytes / MIB} MiB` : `${maxBytes / KIB} KiB`;
  return fieldProblem('body_too_large', 'body', `must be at most ${size}`);
}

function noRoom(why: Eviction): Problem {
  const extras = { retryAfterSeconds: 2 };
  return why === 'over_share'
    ? new Problem(
        'rate_limited',
        'You are sending too much at once. Wait for your other calls to end.',
        extras,
      )
    : new Problem('unavailable', 'Shorthop is busy with other large calls. Try again shortly.', extras);
}

function decompress(bytes: Buffer, encoding: string, maxBytes: number): Buffer {
  const decompressor = decompressors.get(encoding);
  if (!decompressor)
    throw fieldProblem('invalid_request', 'body', 'may be compressed with gzip, deflate or br only');
  try {
    return decompressor(bytes, { maxOutputLength: maxBytes });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === 'ERR_BUFFER_TOO_LARGE') throw tooLarge(maxBytes);
    throw fieldProblem('invalid_request', 'body', `is not valid ${encoding}, as its Content-Encoding says`);
  }
}

/** Reads a whole body into memory, where it counts against its sender's share until the call is answered. */
export async function readBody(response: ServerResponse, maxBytes: number, sender: Sender): Promise<Body> {
  const { headers } = response.req;
  const encoding = headers['content-encoding']?.toLowerCase() ?? 'identity';
  const statedBytes = encoding === 'identity' ? Number(headers['content-length'] ?? maxBytes) : maxBytes;
  const large = sender.isAccount ? largeAccountBodies : largeAnonymousBodies;
  const reserve = statedBytes <= SMALL_BODY_BYTES ? smallBodies : large;

  const chunks: Buffer[] = [];
  let refusal: Problem | undefined;
  function refuse(problem: Problem): void {
    refusal ??= problem;
    chunks.length = 0;
    reservation.release();
  }
  const reservation = reserve(sender.key, (why) => refuse(noRoom(why)));
  onResponseEnd(response, () => reservation.release());
  if (statedBytes > maxBytes) refuse(tooLarge(maxBytes));

  let size = 0;
  // A refused body is still read to its end, and dropped, because many clients read no answer until they have sent it.
  for await (const chunk of bodyStreamOf(response.req) as AsyncIterable<Buffer>) {
    if (refusal) continue;
    chunks.push(chunk);
    size += chunk.length;
    if (size > maxBytes) refuse(tooLarge(maxBytes));
    reservation.add(chunk.length + CHUNK_OVERHEAD_BYTES);
  }

  function reserveMore(bytes: number): void {
    reservation.add(bytes);
    if (refusal) throw refusal;
    reservation.pin();
  }
  reserveMore(0);
  const received = Buffer.concat(chunks.splice(0));
  const bytes = encoding === 'identity' || size === 0 ? received : decompress(received, encoding, maxBytes);
  reserveMore(bytes.length - size);
  return { bytes, reserveMore };
}
