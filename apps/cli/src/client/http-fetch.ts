import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { Readable } from 'node:stream';
import type { FetchInit } from '@shorthop/client';
import { MINUTE_MS } from '@shorthop/platform';

/** An import may wait its turn behind others. */
const SILENCE_MS = 6 * MINUTE_MS;

/** In place of Node's `fetch`, which would keep a whole upload in memory, and give up on a long import. */
export async function httpFetch(url: string, { method, headers, body }: FetchInit): Promise<Response> {
  const request = (url.startsWith('https:') ? https : http).request(url, {
    method,
    headers,
    timeout: SILENCE_MS,
  });
  request.on('timeout', () => request.destroy(new Error('no answer in time')));
  // Once the answer has begun, a failure shows in reading it.
  request.on('error', () => undefined);
  if (body instanceof Readable) body.on('error', (error) => request.destroy(error)).pipe(request);
  else request.end(body);

  const [answer] = (await once(request, 'response')) as [http.IncomingMessage];
  const status = answer.statusCode ?? 0;
  // A refusal can come before the upload has ended.
  if (status >= 300) answer.on('end', () => request.destroy());
  // An answer that nobody reads keeps its socket, and so the process, alive.
  if (status === 204) answer.resume();
  return new Response(status === 204 ? null : answer, {
    status,
    headers: answer.headers as Record<string, string>,
  });
}
