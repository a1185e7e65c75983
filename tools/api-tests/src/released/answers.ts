import { userAgents } from '@shorthop/testing';
import supertest from 'supertest';

/** The settings under which a fixture is recorded and read. */
export const FIXTURE_SETTINGS = {
  PUBLIC_URL: 'http://localhost:8080',
  DOMAINS: 'go.example',
  ACCESS: 'public',
  SECRET: 'a secret that only the fixtures use',
  COUNTRY_HEADER: 'X-Country',
};

export interface Call {
  method?: 'get' | 'post' | 'patch' | 'delete';
  path: string;
  bearer?: string;
  headers?: Record<string, string>;
  body?: object | string;
}

export interface Answer {
  status: number;
  location?: string;
  /** JSON is parsed, and CSV is text. A page is left out, since its wording may change. */
  body?: unknown;
}

export interface Recording {
  recordedAt: number;
  /** Reads and then visits, with what the release answered. */
  answers: { call: Call; answer: Answer }[];
  /** What the tests need in order to go on using the data. */
  password: string;
  apiKey: string;
  codes: string[];
  idempotentCreate: { call: Call; answer: Answer };
}

/** Does not check the OpenAPI document, as the other test clients do, because it also calls older releases. */
export async function ask(url: string, call: Call): Promise<Answer> {
  const request = supertest(url)[call.method ?? 'get'](call.path);
  request.set({ Host: 'localhost:8080', 'User-Agent': userAgents.desktop, ...call.headers });
  if (call.bearer) request.auth(call.bearer, { type: 'bearer' });
  const response = await request.send(call.body);
  const { status, type, text } = response;
  const json: unknown = type.endsWith('json') ? response.body : undefined;
  return { status, location: response.get('Location'), body: type === 'text/csv' ? text : json };
}
