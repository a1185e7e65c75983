import { randomUUID } from 'node:crypto';
import { request, type Agent, type ClientRequest, type IncomingMessage } from 'node:http';
import { json } from 'node:stream/consumers';
import { finished } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { TestSettings } from '@shorthop/testing';
import { command } from '../subjects/instance';

interface Client {
  url: string;
  address: string;
  jwt?: string;
  /** `false` opens a new connection for each call. */
  agent?: Agent | false;
}

export interface GreedyLoad {
  /** Limits that are raised only so that the data piles up in seconds instead of an hour. */
  settings?: TestSettings;
  apply: (url: string, settings: TestSettings, largeWrites: number) => Promise<unknown>;
}

type Body = object | string;

const STALL_MS = 4000;
/** Enough to keep the server busy while this process prepares a body or reads an answer. */
const WRITERS = 4;
const long_url = 'https://example.com/';

const times = <T>(count: number, make: (index: number) => T): T[] =>
  Array.from({ length: count }, (_, index) => make(index));
const addressOf = (index: number): string => `10.1.${index >> 8}.${index & 255}`;

function open(
  { url, address, jwt, agent }: Client,
  method: string,
  path: string,
  length: number,
): ClientRequest {
  const headers = {
    'content-length': length,
    'x-forwarded-for': address,
    ...(jwt && { authorization: `Bearer ${jwt}` }),
  };
  return request(url + path, { method, headers, agent });
}

function send(client: Client, method: string, path: string, body: Body = ''): Promise<IncomingMessage> {
  const bytes = Buffer.isBuffer(body)
    ? body
    : Buffer.from(typeof body === 'string' ? body : JSON.stringify(body));
  return new Promise((resolve, reject) => {
    open(client, method, path, bytes.length).once('response', resolve).on('error', reject).end(bytes);
  });
}

/** Reads the answer without parsing it, and returns its status. */
export async function call(client: Client, method: string, path: string, body?: Body): Promise<number> {
  const answer = await send(client, method, path, body);
  await finished(answer.resume());
  return Number(answer.statusCode);
}

/** Like `call`, for a load that would mean nothing if it were refused. */
async function callUnread(client: Client, method: string, path: string, body?: Body): Promise<void> {
  const status = await call(client, method, path, body);
  if (status >= 300) throw new Error(`${method} ${path} answered ${status}`);
}

async function inParallel(count: number, write: (index: number) => Promise<void>): Promise<void> {
  await Promise.all(
    times(WRITERS, async (first) => {
      for (let index = first; index < count; index += WRITERS) await write(index);
    }),
  );
}

export async function callOk<Answer>(
  client: Client,
  method: string,
  path: string,
  body?: Body,
): Promise<Answer> {
  const answer = await send(client, method, path, body);
  const content = await json(answer);
  if (Number(answer.statusCode) >= 300) throw new Error(`${path} answered ${JSON.stringify(content)}`);
  return content as Answer;
}

export async function newAccount(url: string, address: string): Promise<Client & { credentials: object }> {
  const credentials = { email: `${randomUUID()}@example.com`, password: 'only for the benchmark' };
  await callOk({ url, address }, 'POST', '/api/v1/auth/sign-up', {
    ...credentials,
    firstname: 'A',
    lastname: 'B',
  });
  const { jwt } = await callOk<{ jwt: string }>(
    { url, address },
    'POST',
    '/api/v1/auth/sign-in',
    credentials,
  );
  return { url, address, jwt, credentials };
}

/** Rules about as large as they can be: 24 KB each. */
function largeRules(count: number, mark: number): object[] {
  const [country, device, system, language] = [
    'unknown',
    'desktop',
    'Windows',
    'abc-abcdefgh-abcdefgh-abcdefgh',
  ].map((name) => times(250, () => name));
  const when = { country, device, system, language };
  return times(count, (index) => ({ when, long_url: `${long_url}${mark}/${index}/${'x'.repeat(8150)}` }));
}

/** Sends all of a body but its end, waits, and hangs up. */
async function stall(clients: Client[], path: string, start: Buffer, promisedBytes: number): Promise<void> {
  const requests: ClientRequest[] = [];
  const written: Promise<unknown>[] = [];
  for (const client of clients) {
    const one = open(client, 'POST', path, promisedBytes);
    requests.push(one);
    written.push(new Promise((resolve) => one.on('error', resolve).write(start, resolve)));
    // Leaves this process free to time the other account's calls.
    if (requests.length % 50 === 0) await sleep(1);
  }
  await Promise.all(written);
  await sleep(STALL_MS);
  for (const one of requests) one.destroy();
}

function stalledBodies(addressFor: (index: number) => string): GreedyLoad {
  return {
    apply(url) {
      const clients = times(3000, (index) => ({ url, address: addressFor(index) }));
      return stall(clients, '/api/v1/links', Buffer.alloc(520_000, ' '), 524_000);
    },
  };
}

const RAISED = { RATE_LIMIT_ACCOUNT_CREATES: '10000000', RATE_LIMIT_EDITS: '10000000' };

export const greedyLoads: Record<string, GreedyLoad> = {
  'large links': {
    settings: RAISED,
    async apply(url, settings, largeWrites) {
      const account = await newAccount(url, addressOf(0));
      await inParallel(largeWrites, (index) =>
        callUnread(account, 'POST', '/api/v1/links', { long_url, rules: largeRules(20, index) }),
      );
      await Promise.all(times(20, () => callUnread(account, 'GET', '/api/v1/links?limit=500')));
      await Promise.all([
        callUnread(account, 'GET', '/api/v1/exports'),
        command(settings, ['backup', `${String(settings.DATA_DIR)}-backups`]),
      ]);
    },
  },
  'long history': {
    settings: RAISED,
    async apply(url, _settings, largeWrites) {
      const account = await newAccount(url, addressOf(0));
      const { code } = await callOk<{ code: string }>(account, 'POST', '/api/v1/links', { long_url });
      await inParallel(largeWrites, (index) =>
        callUnread(account, 'PATCH', `/api/v1/links/${code}`, { rules: largeRules(18, index) }),
      );
      await Promise.all(times(20, () => callUnread(account, 'GET', `/api/v1/links/${code}/history`)));
    },
  },
  'stalls, one address': stalledBodies(() => addressOf(0)),
  'stalls, many addresses': stalledBodies(addressOf),
  'bulk bodies': {
    async apply(url) {
      const empty = Buffer.from(`{"links":[${'{},'.repeat(1_740_000)}{}]}`);
      // As many values as a body may hold, and each of them wrong.
      const wrong = Buffer.from(
        JSON.stringify({ links: times(10, () => ({ long_url, tags: times(24_000, () => 0) })) }),
      );
      for (const body of [empty, wrong]) {
        const account = await newAccount(url, addressOf(0));
        await Promise.all(times(6, () => call(account, 'POST', '/api/v1/links/bulk', body)));
      }
    },
  },
  'stalled imports': {
    async apply(url) {
      const accounts: Client[] = [];
      for (let index = 0; index < 6; index += 1) accounts.push(await newAccount(url, addressOf(index)));
      const uploaders = accounts.flatMap((account) => times(3, () => account));
      await stall(uploaders, '/api/v1/imports', Buffer.from(`URL\n${long_url}\n`), 1_000_000);
    },
  },
  passwords: {
    async apply(url) {
      const account = await newAccount(url, addressOf(0));
      const { code } = await callOk<{ code: string }>(account, 'POST', '/api/v1/links', {
        long_url,
        password: 'sesame',
      });
      const guess = (index: number): Promise<number>[] => {
        const client = { url, address: addressOf(index + 1) };
        const signIn = (): object => ({ email: `${randomUUID()}@example.com`, password: 'a wrong guess' });
        return [
          ...times(60, () => call(client, 'POST', '/api/v1/auth/sign-in', signIn())),
          ...times(10, () => call(client, 'POST', `/${code}`, `password=${randomUUID()}`)),
        ];
      };
      await Promise.all(times(7, guess).flat());
    },
  },
};
