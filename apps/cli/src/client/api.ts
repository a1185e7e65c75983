import { once } from 'node:events';
import * as http from 'node:http';
import * as https from 'node:https';
import { Readable } from 'node:stream';
import { json } from 'node:stream/consumers';
import { API_PREFIX, problemSchema, type Operation, type ProblemDocument } from '@shorthop/contracts';
import { messageOf, MINUTE_MS, OperatorError } from '@shorthop/platform';
import { readSettings } from '../settings/settings';

/** An import may wait its turn behind others. */
const SILENCE_MS = 6 * MINUTE_MS;

/** A problem that the server answered with. */
export class Refusal extends OperatorError {
  constructor(readonly problem: ProblemDocument) {
    const isAboutKey = problem.code === 'unauthorized' || problem.code === 'challenge_required';
    super(isAboutKey ? `${problem.detail} Set SHORTHOP_API_KEY to a key of your account.` : problem.detail);
  }
}

interface ApiCall {
  query?: Record<string, string | undefined>;
  headers?: http.OutgoingHttpHeaders;
  body?: string | Readable;
}

/** Resolves to a successful answer, still to be read. */
export type Api = (operation: Operation, call?: ApiCall) => Promise<http.IncomingMessage>;

export function notShorthop(): OperatorError {
  return new OperatorError("the answer is not one of Shorthop's. Check SHORTHOP_URL.");
}

async function refusalIn(answer: http.IncomingMessage, origin: string): Promise<OperatorError> {
  const problem = problemSchema.safeParse(await json(answer).catch(() => null));
  if (problem.success) return new Refusal(problem.data);
  const status = `${String(answer.statusCode)} ${answer.statusMessage ?? ''}`.trim();
  return new OperatorError(
    `${origin} answered ${status}. Check SHORTHOP_URL, and any proxy in front of Shorthop.`,
  );
}

/** Not `fetch`: it would keep a whole upload in memory, and give up on a long import. */
export function connectApi(env: NodeJS.ProcessEnv): Api {
  const { URL: givenUrl, publicUrl, API_KEY } = readSettings(env);
  const origin = givenUrl ?? publicUrl;
  const credentials = API_KEY === undefined ? {} : { authorization: `Bearer ${API_KEY}` };

  return async ({ method, path }, { query = {}, headers, body } = {}) => {
    const url = new URL(API_PREFIX + path, origin);
    for (const [name, value] of Object.entries(query))
      if (value !== undefined) url.searchParams.set(name, value);
    const options = { method, headers: { ...credentials, ...headers }, timeout: SILENCE_MS };
    const request = (url.protocol === 'https:' ? https : http).request(url, options);
    request.on('timeout', () => request.destroy(new Error('no answer in time')));
    // Once the answer has begun, a failure shows in reading it.
    request.on('error', () => undefined);
    if (body instanceof Readable) body.on('error', (error) => request.destroy(error)).pipe(request);
    else request.end(body);

    const [answer] = (await once(request, 'response').catch((error: unknown) => {
      const cause = messageOf(error) || String((error as NodeJS.ErrnoException).code);
      throw new OperatorError(`cannot reach ${origin} (${cause}). Is it running, and is SHORTHOP_URL right?`);
    })) as [http.IncomingMessage];
    if ((answer.statusCode ?? 0) < 300) return answer;

    const refusal = await refusalIn(answer, origin);
    request.destroy();
    throw refusal;
  };
}
