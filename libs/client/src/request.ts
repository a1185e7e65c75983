import { ConnectionError, errorFromResponse, UnexpectedResponseError } from './errors';
import type { CallOptions, ClientOptions, FetchInit } from './options';
import { newIdempotencyKey, withRetries } from './retries';

const JSON_TYPE = 'application/json';
const MANAGE_TOKEN_PREFIX = 'shm_';

export interface Route {
  method: string;
  path: string;
  /** The media type of the request's body. */
  sends?: string;
  /** The media type of a successful answer. */
  answers?: string;
  takesIdempotencyKey: boolean;
}

type Value = string | number | boolean;
export type AnyParams = { body?: unknown } & Record<string, unknown>;
type Options = ClientOptions & CallOptions;

function pathSegment(name: string, value: Value | undefined): string {
  // A URL parser would drop these, and the call would go to another route.
  if (['', '.', '..'].includes(String(value ?? '')))
    throw new TypeError(`"${name}" is missing or not valid.`);
  return encodeURIComponent(String(value));
}

/** Parameters that the path does not name go into the query, unless they are empty. */
export function urlOf(origin: string, route: Route, params: AnyParams): string {
  const path = route.path.replace(/\{(\w+)\}/g, (_, name: string) =>
    pathSegment(name, params[name] as Value),
  );
  const url = new URL(`/api/v1${path}`, origin);
  for (const [name, given] of Object.entries(params)) {
    if (name === 'body' || route.path.includes(`{${name}}`)) continue;
    for (const value of [given ?? ''].flat() as Value[]) {
      if (value !== '') url.searchParams.append(name, String(value));
    }
  }
  return url.href;
}

/** Shorthop keeps idempotency keys for accounts only, so none is made up for other callers. */
function idempotencyKeyFor(route: Route, { token, idempotencyKey }: Options): string | undefined {
  if (!route.takesIdempotencyKey) return undefined;
  const isAccount = token && !token.startsWith(MANAGE_TOKEN_PREFIX);
  return idempotencyKey ?? (isAccount ? newIdempotencyKey() : undefined);
}

function isStream(body: unknown): boolean {
  return body instanceof ReadableStream || Symbol.asyncIterator in Object(body);
}

function initOf(route: Route, { body }: AnyParams, options: Options): FetchInit {
  const { token, version, signal } = options;
  const idempotencyKey = idempotencyKeyFor(route, options);
  const headers = new Headers(options.headers);
  if (route.sends) headers.set('content-type', route.sends);
  if (token) headers.set('authorization', `Bearer ${encodeURIComponent(token.trim())}`);
  if (version !== undefined) headers.set('if-match', `"${version}"`);
  if (idempotencyKey) headers.set('idempotency-key', idempotencyKey);
  return {
    method: route.method,
    headers: Object.fromEntries(headers),
    body: route.sends === JSON_TYPE ? JSON.stringify(body ?? {}) : (body as RequestInit['body']),
    signal,
    // Following one would turn a POST into a GET, or send a password to another host.
    redirect: 'manual',
    ...(isStream(body) && { duplex: 'half' }),
  };
}

function connectionFailed(cause: unknown): never {
  throw new ConnectionError(cause);
}

/** Sends a call and gives its successful answer to `read`. A failure of either is retried where that is safe. */
export async function send<Result>(
  route: Route,
  params: AnyParams,
  options: Options,
  read: (response: Response) => Promise<Result>,
): Promise<Result> {
  const { fetch: fetchOnce = fetch } = options;
  const url = urlOf(options.url, route, params);
  const init = initOf(route, params, options);

  async function attempt(): Promise<Result> {
    const response = await fetchOnce(url, init).catch(connectionFailed);
    if (!response.ok) throw await errorFromResponse(response);
    return read(response);
  }

  const isRepeatable = route.method === 'GET' || 'idempotency-key' in init.headers;
  // A stream can be read only once.
  return withRetries(attempt, isRepeatable, isStream(init.body) ? { ...options, retries: 0 } : options);
}

export async function readAnswer(route: Route, response: Response): Promise<unknown> {
  if (route.answers && route.answers !== JSON_TYPE) return response;
  const text = await response.text().catch(connectionFailed);
  if (!route.answers && text === '') return undefined;
  try {
    return JSON.parse(text);
  } catch {
    throw new UnexpectedResponseError(response.status);
  }
}
