import { refusal, unreachable } from './api-error';

type Method = 'GET' | 'POST' | 'PATCH' | 'DELETE';
export type Query = Record<string, string | number | undefined>;

export interface CallOptions {
  query?: Query;
  body?: unknown;
  /** A management token, which wins over the session cookie. */
  token?: string;
  /** The version of a link that a change builds on. */
  version?: number;
  signal?: AbortSignal;
}

/** Leaves out the parameters that are empty. */
export function withQuery(path: string, query: Query = {}): string {
  const pairs = Object.entries(query).filter(([, value]) => value !== undefined && value !== '');
  const search = new URLSearchParams(pairs.map(([name, value]) => [name, String(value)])).toString();
  return search ? `${path}?${search}` : path;
}

export function apiUrl(path: string, query?: Query): string {
  return withQuery(`/api/v1${path}`, query);
}

export async function send(method: Method, path: string, options: CallOptions = {}): Promise<Response> {
  const { query, body, token, version, signal } = options;
  const headers = new Headers();
  if (body !== undefined) headers.set('Content-Type', 'application/json');
  if (token) headers.set('Authorization', `Bearer ${encodeURIComponent(token)}`);
  if (version !== undefined) headers.set('If-Match', `"${version}"`);

  const request = { method, headers, signal, body: JSON.stringify(body), cache: 'no-store' } as const;
  const response = await fetch(apiUrl(path, query), request).catch(() => {
    throw unreachable();
  });
  if (response.ok) return response;
  throw refusal(response.status, response.headers.get('Content-Type'), await response.text());
}

export async function call<Answer>(method: Method, path: string, options?: CallOptions): Promise<Answer> {
  const response = await send(method, path, options);
  return (await response.json()) as Answer;
}
