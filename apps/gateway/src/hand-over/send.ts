import { once } from 'node:events';
import { Agent, request as startRequest, type IncomingMessage, type ServerResponse } from 'node:http';
import { MINUTE_MS } from '@shorthop/platform';
import { createCallLimit } from './call-limit';
import { ADDRESS_HEADER, KEY_HEADER, MAX_HEADER_BYTES, type HandOverTarget } from './protocol';
import { refuseAsBusy } from './refuse-as-busy';

/** These describe one connection, so they do not cross to the next. */
const HOP_HEADER = /^(?:connection|keep-alive|transfer-encoding)$/i;

const agent = new Agent({ keepAlive: true, timeout: MINUTE_MS });
const admit = createCallLimit();

function sendAnswer(answer: IncomingMessage, response: ServerResponse): void {
  const { rawHeaders } = answer;
  for (let index = 0; index < rawHeaders.length; index += 2) {
    const name = rawHeaders[index] as string;
    if (!HOP_HEADER.test(name)) response.appendHeader(name, rawHeaders[index + 1] as string);
  }
  if (answer.headers.connection === 'close' || answer.statusCode === 408)
    response.setHeader('Connection', 'close');
  response.statusCode = answer.statusCode as number;
  // Cutting the connection is the only way left to tell the client that a download is incomplete.
  answer.once('error', () => response.destroy()).pipe(response);
}

/** Streams a request to the API thread, and its answer back. Either side sees when the other goes away. */
export async function handOver(
  { port, key }: HandOverTarget,
  request: IncomingMessage,
  response: ServerResponse,
  addressKey: string,
): Promise<void> {
  // A pipelined request waits for its turn: until then, Node would not tell its response that the caller has left.
  if (!response.socket) await once(response, 'socket');
  if (request.socket.destroyed) return;
  if (!admit(addressKey, response)) {
    refuseAsBusy(response);
    return;
  }
  const { connection, expect, trailer, ...headers } = request.headers;
  const outgoing = startRequest({
    agent,
    host: '127.0.0.1',
    port,
    method: request.method,
    path: request.url,
    headers: { ...headers, [KEY_HEADER]: key, [ADDRESS_HEADER]: addressKey },
    maxHeaderSize: MAX_HEADER_BYTES,
  });
  let isAnswered = false;
  outgoing.once('response', (answer) => {
    isAnswered = true;
    sendAnswer(answer, response);
  });
  outgoing.on('error', () => isAnswered || response.destroy());
  response.once('close', () => {
    if (!response.writableFinished || !outgoing.writableFinished) outgoing.destroy();
    // The rest of a refused upload is discarded, so that its sender gets as far as reading the refusal.
    request.unpipe(outgoing).resume();
  });

  if (headers['content-length'] === undefined && headers['transfer-encoding'] === undefined) {
    outgoing.end();
    return;
  }
  // Sends the headers ahead of a slow body. `flushHeaders` would encode their bytes again as UTF-8.
  outgoing.write('', 'latin1');
  request.pipe(outgoing);
}
