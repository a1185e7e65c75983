import { ConnectionError, createClient, errorFromResponse } from '@shorthop/client';
import { fetchInSession } from './fetch-in-session';

/** Reads are retried by the query client, and changes by the person who sees them fail. */
export const api = createClient({ url: location.origin, retries: 0, fetch: fetchInSession });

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
  const headers: Record<string, string> = {};
  if (body !== undefined) headers['content-type'] = 'application/json';
  if (token) headers.authorization = `Bearer ${encodeURIComponent(token)}`;
  if (version !== undefined) headers['if-match'] = `"${version}"`;

  const request = { method, headers, signal, body: JSON.stringify(body) };
  const response = await fetchInSession(apiUrl(path, query), request).catch((error: unknown) => {
    throw new ConnectionError(error);
  });
  if (response.ok) return response;
  throw await errorFromResponse(response);
}

export async function call<Answer>(method: Method, path: string, options?: CallOptions): Promise<Answer> {
  const response = await send(method, path, options);
  return (await response.json()) as Answer;
}
