import type { KeyObject } from 'node:crypto';
import { EventEmitter } from 'node:events';
import { Problem, problemSchema, type ServiceCall, type ServiceContract } from '@shorthop/contracts';
import { currentRequestId, log, UnavailableError } from '@shorthop/platform';
import { Agent } from 'undici';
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

async function post(
  { instance, hasAlternative }: Target,
  request: { path: string; headers: Record<string, string | undefined>; body: Buffer },
  deadlineMs: number,
): Promise<Reply> {
  // undici takes this in place of an `AbortSignal`, which costs far more to make.
  const signal = new EventEmitter();
  // If it was this process that stalled, the answer is already here, and one more turn of the loop reads it.
  const giveUp = (): unknown => setImmediate(() => signal.emit('abort'));
  let timer = setTimeout(() => {
    if (hasAlternative()) giveUp();
    else timer = setTimeout(giveUp, LAST_INSTANCE_GRACE_MS);
  }, deadlineMs + RETURN_TRIP_MS);
  try {
    const answer = await dispatcher.request({ origin: instance.origin, method: 'POST', signal, ...request });
    instance.heardAt = performance.now();
    return { status: answer.statusCode, body: await answer.body.json() };
  } catch (error) {
    throw new NoAnswer(!neverConnected(error), error);
  } finally {
    clearTimeout(timer);
  }
}

/** Each try has a deadline of its own, or the instance that takes over would find the call already stale. */
function withFreshDeadline(input: { deadlineAt?: number }, { deadlineMs }: ServiceCall): object {
  if (input.deadlineAt === undefined) return input;
  return { ...input, deadlineAt: Math.max(input.deadlineAt, Date.now() + deadlineMs) };
}

function errorOf(service: string, { body }: Reply): Error {
  const { code, detail, field } = problemSchema.parse(body);
  if (code === 'unavailable') return new UnavailableError(service, { cause: new Error(detail) });
  if (code !== 'unauthorized' && code !== 'not_found') return new Problem(code, detail, { field });
  // These two are the operator's to mend, and would mislead whoever made the request.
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
