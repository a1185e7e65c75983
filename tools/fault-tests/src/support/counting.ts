import assert from 'node:assert';
import { setTimeout as sleep } from 'node:timers/promises';
import { until } from '@shorthop/cluster';
import type { Client } from './client';
import { redirectsServed } from './history';

const COUNTING_DEADLINE_MS = 90_000;
/** Longer than a click takes to show. */
const SETTLED_AFTER_MS = 2000;
/** Enough to pass through both redirects from both gateways. */
const PROBES = 8;

let previous: { client: Client; error: number } | undefined;

async function currentError(client: Client): Promise<number> {
  const { status, body } = await client.api('GET', '/stats');
  assert.equal(status, 200);
  return Number(body.clicks) - redirectsServed(client.history).length;
}

/**
 * A redirect sends its batches in order, and a partition is counted in order. So once new clicks have been counted,
 * so has every batch that was being sent or read again ahead of them.
 */
async function flushClickStream(client: Client): Promise<void> {
  const code = await until(async () => {
    const { status, body } = await client.api('POST', '/links', {
      long_url: 'https://example.com/',
      title: 'probe',
    });
    assert(status === 201 || status === 202, `a create answered ${status}`);
    return String(body.code);
  });
  for (let sent = 0; sent < PROBES; sent++)
    await until(async () => assert.equal(await client.probe(code), 302));
  await until(async () => {
    const { bots } = (await client.api('GET', `/links/${code}/stats`)).body;
    assert(Number(bots) >= PROBES, `${String(bots)} of ${PROBES} probes were counted`);
  }, COUNTING_DEADLINE_MS);
}

/** A duplicate can also come out of order, as from a consumer that was frozen. By now it has had a whole test's time. */
async function checkPreviousCount(gateways: string[]): Promise<void> {
  if (!previous) return;
  const { client, error } = previous;
  previous = undefined;
  client.gateways = gateways;
  const late = (await until(() => currentError(client))) - Math.max(error, 0);
  assert(late <= 0, `${late} clicks of the test before this one were counted again after it ended`);
}

/** Resolves to the account's clicks less the redirects that it was served, once all but `mayLose` have arrived. */
export async function countingError(client: Client, mayLose = 0): Promise<number> {
  await until(async () => {
    const error = await currentError(client);
    assert(error >= -mayLose, `${-error} redirects were not counted`);
    if (mayLose === 0) return;
    await sleep(SETTLED_AFTER_MS);
    assert.equal(await currentError(client), error, 'clicks are still arriving');
  }, COUNTING_DEADLINE_MS);
  await flushClickStream(client);
  const error = await until(() => currentError(client));
  await checkPreviousCount(client.gateways);
  previous = { client, error };
  return error;
}
