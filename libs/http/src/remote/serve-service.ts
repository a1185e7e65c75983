import type { KeyObject } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import type { Socket } from 'node:net';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';
import { fieldProblem, type ServiceCall, type ServiceContract } from '@shorthop/contracts';
import { withRequestId } from '@shorthop/platform';
import { parseInput } from '../parse-input';
import { sendProblem, toProblem } from '../problem-responses';
import { logRequest, measureRequest, REQUEST_ID_HEADER, requestIdOf } from '../request-log';
import { verifySignature } from '../signed-calls';
import { callPathOf } from './call-path';

/** Returns false, having done nothing, for a request that is not one of its service's calls. */
export type CallHandler = (request: IncomingMessage, response: ServerResponse) => boolean;

type Method = (input: unknown, isAnswerReceived: Promise<boolean>) => Promise<unknown>;

interface Served extends ServiceCall {
  method: Method;
}

const MAX_BODY_BYTES = 32 * 1024 * 1024;
const CLOSE_ARRIVES_MS = 50;

function readBody(request: IncomingMessage): Promise<Buffer> {
  return new Promise((resolve, reject) => {
    // Node holds a sender to the length that it states, so this bounds what a stranger can make us keep.
    if (!(Number(request.headers['content-length'] ?? NaN) <= MAX_BODY_BYTES)) {
      throw fieldProblem('body_too_large', 'body', `must state a length of at most ${MAX_BODY_BYTES} bytes`);
    }
    const chunks: Buffer[] = [];
    request
      .on('data', (chunk: Buffer) => chunks.push(chunk))
      .on('end', () => resolve(Buffer.concat(chunks)))
      .on('error', reject);
  });
}

/** A server that is stopping closes each connection after its answer. */
const isLastAnswer = (response: ServerResponse): boolean => response.getHeader('Connection') === 'close';

const hasCallerLeft = (socket: Socket): boolean => socket.readableEnded || socket.errored !== null;

/** After a stall, a caller's close may be waiting to be read. Node reads sockets between two turns. */
async function readSockets(): Promise<void> {
  await nextTurn();
  await nextTurn();
}

/** Whether the caller got the answer just sent. One that gave up has closed the connection without reusing it. */
async function isReceived(
  socket: Socket,
  response: ServerResponse,
  { deadlineAt }: { deadlineAt?: number },
  deadlineMs: number,
): Promise<boolean> {
  if (!socket.readable) return false;
  if (isLastAnswer(response)) return true;
  const leftMs = deadlineAt === undefined ? 0 : deadlineAt - Date.now();
  // Inside its deadline the caller is still waiting, unless that is the long one that allows for clock skew.
  if (leftMs >= 0 && leftMs <= 2 * deadlineMs) return true;
  const { bytesRead } = socket;
  await sleep(CLOSE_ARRIVES_MS);
  await readSockets();
  return !hasCallerLeft(socket) || socket.bytesRead > bytesRead;
}

/** Answers a service's signed calls on plain `node:http`, since batches of visits come this way. */
export function serveService<Service>(
  contract: ServiceContract<Service>,
  service: Service,
  key: KeyObject,
): CallHandler {
  const methods = service as Record<string, Method>;
  const calls = new Map(
    Object.entries<ServiceCall>(contract.calls).map(([name, call]): [string, Served] => [
      callPathOf(contract.name, name),
      { ...call, method: (given, isAnswerReceived) => (methods[name] as Method)(given, isAnswerReceived) },
    ]),
  );

  async function answer(
    { input: schema, deadlineMs, method }: Served,
    request: IncomingMessage,
    response: ServerResponse,
  ): Promise<void> {
    const startedAt = performance.now();
    // A batch of visits has no id, so it is not logged and does not turn on async hooks, which slow the thread.
    const requestId = REQUEST_ID_HEADER in request.headers ? requestIdOf(request) : '';
    const { socket } = request;
    let reportReceived: (verdict: Promise<boolean> | false) => void = () => undefined;
    const isAnswerReceived = new Promise<boolean>((resolve) => (reportReceived = resolve));
    try {
      const body = await readBody(request);
      verifySignature(key, request, body);
      const input = parseInput(schema, JSON.parse(body.toString()), 'body') as object;
      const call = (): Promise<unknown> => method(input, isAnswerReceived);
      const result = await (requestId ? withRequestId(requestId, call) : call());
      // Once this side has closed the connection, it can no longer see whether the caller had left.
      if (isLastAnswer(response)) await readSockets();
      response.setHeader('Content-Type', 'application/json').end(JSON.stringify({ result }));
      reportReceived(isReceived(socket, response, input, deadlineMs));
    } catch (error) {
      reportReceived(false);
      if (request.errored) return;
      sendProblem(response, toProblem(error, requestId));
    }
    const finished = {
      role: contract.name,
      route: `POST ${String(request.url)}`,
      status: response.statusCode,
      requestId,
      durationMs: performance.now() - startedAt,
    };
    measureRequest(finished);
    if (requestId) logRequest(finished);
  }

  return (request, response) => {
    const call = request.method === 'POST' && calls.get(String(request.url));
    if (call) void answer(call, request, response);
    return Boolean(call);
  };
}
