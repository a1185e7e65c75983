import { Readable } from 'node:stream';
import { ApiError, ConnectionError, createClient, UnexpectedResponseError } from '@shorthop/client';
import { sharedShorthop } from '@shorthop/testing';

const long_url = 'https://example.com/';
let shorthop, token, client;

beforeAll(async () => {
  shorthop = sharedShorthop();
  token = (await (await shorthop.account()).post('/api-keys', { name: 'script' }).expect(201)).body.key;
  client = createClient({ url: shorthop.url, token });
}, 120_000);

/** A client whose first calls reach the server, and whose answers to them are then spoilt on the way back. */
function clientWith(faults, options = {}) {
  const send = jest.fn(async (url, init) => {
    const response = await fetch(url, init);
    return (faults.shift() ?? (() => response))();
  });
  return { send, flaky: createClient({ url: shorthop.url, token, fetch: send, ...options }) };
}

const lost = () => Promise.reject(new Error('reset'));
const cutOff = () => new Response(new ReadableStream({ pull: (stream) => stream.error(new Error('reset')) }));
const badGateway = () => new Response('<h1>Bad gateway</h1>', { status: 502 });
const limitedFor = (seconds) => () =>
  Response.json(
    { type: 'urn:shorthop:problem:rate_limited', status: 429, code: 'rate_limited', detail: 'Wait.' },
    { status: 429, headers: { 'retry-after': String(seconds) } },
  );

async function titlesTagged(tag, limit?) {
  const titles = [];
  for await (const { title } of client.items('listLinks', { tag, limit, q: '' })) titles.push(title);
  return titles.sort();
}

test('items walks every page, and pages fetches no more than is read', async () => {
  const titles = [...'abcde'];
  await client.createLinks({
    body: { links: titles.map((title) => ({ long_url, title, tags: ['paged'] })) },
  });
  expect(await titlesTagged('paged', 2)).toEqual(titles);

  const { flaky, send } = clientWith([]);
  const { value } = await flaky.pages('listLinks', { tag: 'paged', limit: 2 }).next();
  expect([value.links.length, send.mock.calls.length]).toEqual([2, 1]);
});

test('a create whose answer is lost, cut off or replaced by a proxy makes one link', async () => {
  const { flaky, send } = clientWith([lost, cutOff, badGateway]);
  const link = await flaky.createLink({ body: { long_url, alias: 'only-once', title: 'a', tags: ['once'] } });
  expect([link.code, send.mock.calls.length]).toEqual(['only-once', 4]);

  await clientWith([lost]).flaky.createLinks({ body: { links: [{ long_url, title: 'b', tags: ['once'] }] } });
  expect(await titlesTagged('once')).toEqual(['a', 'b']);
});

test.each([
  ['an anonymous create', { token: undefined }, (api) => api.createLink({ body: { long_url } })],
  ['a write without an idempotency key', {}, (api) => api.createApiKey({ body: { name: 'second' } })],
  ['a read with no retries allowed', {}, (api) => api.listLinks({}, { retries: 0 })],
])('%s is not sent again after a lost answer', async (_name, options, call) => {
  const { flaky, send } = clientWith([lost], options);
  await expect(call(flaky)).rejects.toBeInstanceOf(ConnectionError);
  expect(send).toHaveBeenCalledTimes(1);
});

test('a rate limit is waited out, unless the wait is too long or the call is aborted', async () => {
  const check = { body: { long_url } };
  await expect(clientWith([limitedFor(0.01)]).flaky.checkDestination(check)).resolves.toHaveProperty(
    'check_token',
  );
  await expect(clientWith([limitedFor(61)]).flaky.checkDestination(check)).rejects.toMatchObject({
    code: 'rate_limited',
    retryAfterSeconds: 61,
  });
  const signal = AbortSignal.timeout(100);
  await expect(clientWith([limitedFor(60)]).flaky.checkDestination(check, { signal })).rejects.toMatchObject({
    name: 'TimeoutError',
  });
});

test('errors say what kind they are', async () => {
  const { code, version } = await client.createLink({ body: { long_url, alias: 'café-menu' } });
  const stale = client.editLink({ code, body: { title: 'a' } }, { version: version + 1 });
  await expect(stale).rejects.toBeInstanceOf(ApiError);
  await expect(stale).rejects.toMatchObject({ code: 'version_mismatch', status: 412 });
  await expect(client.deleteLink({ code }, { version })).resolves.toBeUndefined();

  const portal = () => new Response('<h1>Sign in to this network</h1>');
  await expect(clientWith([portal]).flaky.getInstance()).rejects.toBeInstanceOf(UnexpectedResponseError);
  await expect(client.getLinkStatistics({ code: '..' })).rejects.toThrow('"code" is missing');
  expect(() => createClient({ url: 'localhost:8080' })).toThrow('"url" must be');
});

test('a stream goes up, and files come down as responses', async () => {
  const body = Readable.from([Buffer.from(`code,url\nstreamed,${long_url}\n`)]);
  expect(await client.importLinks({ body })).toMatchObject({ imported: 1 });
  expect(await (await client.exportLinks()).text()).toContain('streamed');
  const csv = await client.request('getLinkStatistics', { code: 'streamed', format: 'csv' });
  expect(csv.headers.get('content-type')).toMatch(/^text\/csv/);
});

test('a call that expects an account is refused for anyone else', async () => {
  const { id } = await client.getUser({ id: 'me' });
  const create = (caller, expected) =>
    caller.createLink({ body: { long_url } }, { headers: { 'X-Expected-Account': expected } });
  await expect(create(client, id)).resolves.toMatchObject({ owner_id: id });
  await expect(create(client, 'another')).rejects.toMatchObject({ code: 'unauthorized' });
  await expect(create(createClient({ url: shorthop.url }), id)).rejects.toMatchObject({
    code: 'unauthorized',
  });
});
