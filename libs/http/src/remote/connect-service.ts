import type { KeyObject } from 'node:crypto';
import { Problem, problemSchema, type ServiceCall, type ServiceContract } from '@shorthop/contracts';
import { currentRequestId, log, TIMED_OUT, withDeadline, UnavailableError } from '@shorthop/platform';
import { Agent, type Dispatcher } from 'undici';
import { REQUEST_ID_HEADER } from '../request-log';
import { signatureHeaders } from '../signed-calls';
import { NoAnswer, type Target, type Upstream } from '../upstream';
import { callPathOf } from './call-path';

interface Reply {
  status: number;
  body: unknown;
}

/** Time for an answer that was ready just inside its deadline to travel back. */
const RETURN_TRIP_MS = 250;
/** With nobody else to ask, giving up on an instance that is only slow would fail a call for nothing. */
const LAST_INSTANCE_GRACE_MS = 2000;

// Idle connections do not keep a process alive, and we close them before any Node server would.
const dispatcher = new Agent({ keepAliveMaxTimeout: 4000, connect: { timeout: 1000 } });

function neverConnected(error: unknown): boolean {
  const { syscall, code } = error as NodeJS.ErrnoException;
  return syscall === 'connect' || code === 'UND_ERR_CONNECT_TIMEOUT';
}

/** `dispatch` and not `request`, whose response stream and `AbortSignal` cost as much as several visits. */
async function post(
  { instance, hasAlternative }: Target,
  request: { path: string; headers: Record<string, string | undefined>; body: Buffer },
  deadlineMs: number,
): Promise<Reply> {
  let controller: Dispatcher.DispatchController | undefined;
  let timeout: Error | undefined;
  let status = 0;
  const chunks: Buffer[] = [];
  const ended = new Promise<void>((resolve, reject) => {
    dispatcher.dispatch(
      { origin: instance.origin, method: 'POST', ...request },
      {
        onRequestStart: (started) => (timeout ? started.abort(timeout) : (controller = started)),
        onResponseStart: (_controller, statusCode) => (status = statusCode),
        onResponseData: (_controller, chunk) => chunks.push(chunk),
        onResponseEnd: () => resolve(),
        onResponseError: (_controller, error) => reject(error),
      },
    );
  });
  try {
    let outcome = await withDeadline(ended, deadlineMs + RETURN_TRIP_MS);
    if (outcome === TIMED_OUT && !hasAlternative())
      outcome = await withDeadline(ended, LAST_INSTANCE_GRACE_MS);
    if (outcome === TIMED_OUT) {
      timeout = new Error('no answer in time');
      controller?.abort(timeout);
      throw timeout;
    }
    instance.heardAt = performance.now();
    return { status, body: JSON.parse(Buffer.concat(chunks).toString()) };
  } catch (error) {
    throw new NoAnswer(!neverConnected(error), error);
  }
}

/** Each attempt has a deadline of its own, or the instance that takes over would find the call already stale. */
function withFreshDeadline(input: { deadlineAt?: number }, { deadlineMs }: ServiceCall): object {
  if (input.deadlineAt === undefined) return input;
  return { ...input, deadlineAt: Math.max(input.deadlineAt, Date.now() + deadlineMs) };
}

function errorOf(service: string, { body }: Reply): Error {
  const { code, detail, field } = problemSchema.parse(body);
  if (code === 'unavailable') return new UnavailableError(service, { cause: new Error(detail) });
  if (code !== 'unauthorized' && code !== 'not_found') return new Problem(code, detail, { field });
  // These two mean a wrong setting, and would mislead the API's caller.
  log.error({ dependency: service, code }, 'call refused: check its URL, its secret and its clock');
  return new UnavailableError(service);
}

/** The service, running in other processes. Its `Problem`s arrive as themselves, an outage as `UnavailableError`. */
export function connectService<Service>(
  contract: ServiceContract<Service>,
  upstream: Upstream,
  key: KeyObject,
): Service {
  function connectCall(name: string, call: ServiceCall): (input: object) => Promise<unknown> {
    const path = callPathOf(contract.name, name);
    return async (input) => {
      const requestId = currentRequestId();
      const reply = await upstream.call((target) => {
        const body = Buffer.from(JSON.stringify(withFreshDeadline(input, call)));
        const signature = signatureHeaders(key, { method: 'POST', url: path }, body);
        const headers = { ...signature, [REQUEST_ID_HEADER]: requestId };
        return post(target, { path, headers, body }, call.deadlineMs);
      }, call);
      if (reply.status !== 200) throw errorOf(contract.name, reply);
      return (reply.body as { result: unknown }).result;
    };
  }

  const calls = Object.entries<ServiceCall>(contract.calls);
  return Object.fromEntries(calls.map(([name, call]) => [name, connectCall(name, call)])) as Service;
}
