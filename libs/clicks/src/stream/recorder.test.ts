import { clickBatchSchema, QUARTER_HOUR_MS } from '@shorthop/contracts';
import { eventually, userAgents } from '@shorthop/testing';
import { register } from 'prom-client';
import { createClickRecorder } from './recorder';

const click = (changes) => ({
  linkId: '/menu',
  ownerId: null,
  at: 4 * QUARTER_HOUR_MS,
  userAgent: userAgents.desktop,
  referrer: '',
  country: '',
  city: '',
  visitor: 2 ** 48 - 1,
  isScan: false,
  automatic: false,
  destination: '',
  ...changes,
});

function start(options) {
  const sink = {
    isDown: false,
    tried: [],
    accepted: [],
    async send(batches) {
      sink.tried.push(...batches.map(({ sequence }) => sequence));
      if (sink.isDown) throw new Error('down');
      sink.accepted.push(...batches.map((batch) => clickBatchSchema.parse(batch)));
    },
  };
  const recorder = createClickRecorder({ sink, ...options });
  const recordBatches = (count) => {
    for (let quarter = 0; quarter < count; quarter++)
      recorder.record(click({ at: quarter * QUARTER_HOUR_MS }));
  };
  return { sink, recorder, recordBatches };
}

const metric = async (name) =>
  (await register.getSingleMetric(`shorthop_clicks_${name}`).get()).values[0].value;

beforeEach(() => register.resetMetrics());

test('a click leaves by itself, with its referrer cut to a host and its agent to a description', async () => {
  const { sink, recorder } = start();
  recorder.record(
    click({ ownerId: 'ada', country: 'DE', referrer: 'https://News.example/story?token=secret' }),
  );
  recorder.record(click({ automatic: true }));
  await eventually(() => expect(sink.accepted).toHaveLength(1));

  const [{ names, agents, columns }] = sink.accepted;
  expect([columns.owner, columns.country, columns.referrer].map(([first]) => names[first])).toEqual([
    'ada',
    'DE',
    'news.example',
  ]);
  expect(columns.agent.map((position) => agents[position].bot)).toEqual([false, true]);
  expect(JSON.stringify(sink.accepted)).not.toMatch(/secret|story|Mozilla/);
});

test('each click keeps its own time, city, source and visitor, and a bot is no visitor', async () => {
  const { sink, recorder } = start();
  recorder.record(click({ at: 1000, city: 'Kyoto', isScan: true, visitor: 7 }));
  recorder.record(click({ at: 1150, userAgent: 'curl/8.5.0' }));
  recorder.record(click({ at: 900, visitor: 8 }));
  await recorder.stop();

  const [{ names, columns }] = sink.accepted;
  expect(columns).toMatchObject({ delay: [0, 150, 0], visitor: [7, 0, 8] });
  expect([columns.city, columns.source].map((column) => column.map((at) => names[at]))).toEqual([
    ['Kyoto', '', ''],
    ['qr', '', ''],
  ]);
});

test('a batch never spans two quarter hours', async () => {
  const { sink, recorder } = start();
  for (const at of [1, QUARTER_HOUR_MS - 1, QUARTER_HOUR_MS]) recorder.record(click({ at }));
  await recorder.stop();
  expect(sink.accepted.map(({ at, columns }) => [at, columns.link.length])).toEqual([
    [1, 2],
    [QUARTER_HOUR_MS, 1],
  ]);
});

test.each([
  ['short values', () => ({})],
  ['long aliases', () => ({ linkId: `/${'語'.repeat(64)}` })],
  [
    'long destinations',
    (n) => ({ destination: n % 20 ? '' : `https://example.com/${n}`.padEnd(8192, '\\') }),
  ],
  ['long referrers', (n) => ({ referrer: `https://${n}.${'a.'.repeat(115)}example/` })],
])('with %s every batch fits in a Kafka message', async (_, valuesOf) => {
  const { sink, recorder } = start({ stopDeadlineMs: 60_000 });
  for (let n = 0; n < 6000; n++) recorder.record(click(valuesOf(n)));
  await recorder.stop();
  expect(sink.accepted.flatMap(({ columns }) => columns.link)).toHaveLength(6000);
  for (const batch of sink.accepted) expect(Buffer.byteLength(JSON.stringify(batch))).toBeLessThan(1_000_000);
});

test('while the sink is away batches wait, and none overtakes another', async () => {
  const { sink, recorder, recordBatches } = start();
  sink.isDown = true;
  recordBatches(3);
  await eventually(async () => expect([await metric('buffered'), sink.tried.includes(3)]).toEqual([3, true]));
  // Every try starts again from the oldest batch.
  expect(sink.tried.join('')).toMatch(/^(1|12|123)+$/);

  sink.isDown = false;
  await recorder.stop();
  expect(sink.accepted.map(({ sequence }) => sequence)).toEqual([1, 2, 3]);
  expect([await metric('buffered'), await metric('dropped_total'), await metric('published_total')]).toEqual([
    0, 0, 3,
  ]);
});

test('a backlog leaves in a few calls, or a distant sink could never catch up', async () => {
  const { sink, recorder, recordBatches } = start();
  const send = jest.spyOn(sink, 'send');
  recordBatches(1000);
  await recorder.stop();
  expect(sink.accepted.map(({ sequence }) => sequence)).toEqual(
    Array.from({ length: 1000 }, (_, n) => n + 1),
  );
  expect(send.mock.calls.length).toBeLessThan(5);
});

test('a full buffer drops the newest clicks, and says how many', async () => {
  const { sink, recorder, recordBatches } = start({ maxBufferedClicks: 2 });
  sink.isDown = true;
  recordBatches(5);
  await eventually(async () => expect(await metric('dropped_total')).toBe(3));
  sink.isDown = false;
  await recorder.stop();
  expect(sink.accepted.map(({ sequence }) => sequence)).toEqual([1, 2]);
});

test('a stop gives up on a frozen sink at its deadline, and says how many clicks that lost', async () => {
  const { recorder, recordBatches } = start({
    sink: { send: () => new Promise(() => undefined) },
    stopDeadlineMs: 20,
  });
  recordBatches(3);
  await recorder.stop();
  expect([await metric('buffered'), await metric('dropped_total')]).toEqual([0, 3]);
});

describe('with a fallback', () => {
  const frozen = { send: () => new Promise(() => undefined) };
  const sequencesOf = (sink) => sink.accepted.map(({ sequence }) => sequence);

  test('a stop leaves it alone while the sink works', async () => {
    const { sink: fallback } = start();
    const { sink, recorder, recordBatches } = start({ fallback });
    recordBatches(3);
    await recorder.stop();
    expect([sequencesOf(sink), fallback.tried]).toEqual([[1, 2, 3], []]);
  });

  test('a stop hands it every batch, also the one that a frozen sink has not answered', async () => {
    const { sink: fallback } = start();
    const { recorder, recordBatches } = start({ sink: frozen, fallback });
    recordBatches(3);
    await recorder.stop();
    expect(sequencesOf(fallback)).toEqual([1, 2, 3]);
    expect(await Promise.all(['buffered', 'dropped_total', 'handed_over_total'].map(metric))).toEqual([
      0, 0, 3,
    ]);
  });

  test('a filling buffer hands it the oldest batches, also after it failed, and the sink gets the rest', async () => {
    const { sink: fallback } = start();
    const { sink, recorder } = start({ fallback });
    sink.isDown = fallback.isDown = true;
    for (let n = 0; n < 70_000; n++) recorder.record(click({}));
    await eventually(() => expect(fallback.tried).not.toEqual([]));
    fallback.isDown = false;
    await eventually(async () => expect(await metric('buffered')).toBeLessThanOrEqual(50_000));
    sink.isDown = false;
    await recorder.stop();

    const accepted = [...fallback.accepted, ...sink.accepted];
    expect(fallback.accepted[0].sequence).toBe(1);
    expect(accepted.reduce((sum, { columns }) => sum + columns.link.length, 0)).toBe(70_000);
    expect(await metric('dropped_total')).toBe(0);
  });
});

test('stopping waits to learn whether clicks count', async () => {
  const { sink, recorder } = start();
  const soon = (counts) => new Promise((resolve) => setTimeout(resolve, 20, counts));
  recorder.recordIf(soon(true), [click({ at: 1 })]);
  recorder.recordIf(soon(false), [click({ at: QUARTER_HOUR_MS })]);
  await recorder.stop();
  expect(sink.accepted).toHaveLength(1);
});
