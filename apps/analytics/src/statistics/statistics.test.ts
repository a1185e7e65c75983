import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { QUARTER_HOUR_MS, statisticsRangeSchema } from '@shorthop/contracts';
import { CallerGoneError } from '@shorthop/platform';
import fc from 'fast-check';
import { createAnalytics } from '../analytics';
import { openDuckDbStorage } from '../duckdb';
import { newLink, newProducer } from '../log/sample-clicks.contract';

const folder = mkdtempSync(join(tmpdir(), 'shorthop-statistics-'));
const storage = openDuckDbStorage(folder);
const analytics = createAnalytics({
  stores: storage.stores,
  clock: () => Date.parse('2030-06-15T02:00:00Z'),
});
const produce = newProducer();

afterAll(async () => {
  await analytics.stop();
  await storage.close();
  rmSync(folder, { recursive: true });
});

const queryOf = (link, range) => ({
  queryId: link,
  linkIds: [link],
  filters: {},
  range: statisticsRangeSchema.parse(range),
});

async function statistics(range, times = []) {
  const link = newLink();
  const clicks = times.map((time) => ({ link, delay: new Date(time) - new Date(times[0]) }));
  if (times.length > 0) await analytics.sink.send([produce(+new Date(times[0]), clicks)]);
  return analytics.service.statistics(queryOf(link, range));
}

const seriesOf = async (range, times) =>
  (await statistics(range, times)).series.map(({ start, clicks }) => [start, clicks]);
const startsOf = async (range) => (await statistics(range)).series.map(({ start }) => start);

test('the default range is today and the 29 days before, where the reader is', async () => {
  const starts = await startsOf({ tz: 'America/New_York' });
  expect([starts.length, starts[0], starts.at(-1)]).toEqual([
    30,
    '2030-05-16T00:00:00-04:00',
    '2030-06-14T00:00:00-04:00',
  ]);
  expect((await startsOf({})).at(-1)).toBe('2030-06-15T00:00:00Z');
  expect((await startsOf({ to: '2020-01-31' }))[0]).toBe('2020-01-01T00:00:00Z');
});

test('clicks at 15:00 and at 02:00 UTC the next day are on one day in New York', async () => {
  const range = { from: '2030-06-01', to: '2030-06-03', tz: 'America/New_York' };
  expect(await seriesOf(range, ['2030-06-01T15:00Z', '2030-06-02T02:00Z'])).toEqual([
    ['2030-06-01T00:00:00-04:00', 2],
    ['2030-06-02T00:00:00-04:00', 0],
  ]);
});

test('a day in Kathmandu starts at 18:15 UTC', async () => {
  const range = { from: '2030-06-01', to: '2030-06-03', tz: 'Asia/Kathmandu' };
  expect(await seriesOf(range, ['2030-05-31T18:14Z', '2030-06-01T18:14Z', '2030-06-01T18:15Z'])).toEqual([
    ['2030-06-01T00:00:00+05:45', 1],
    ['2030-06-02T00:00:00+05:45', 1],
  ]);
});

test.each([
  [
    'Europe/Berlin',
    '2025-03-30',
    '2025-03-31',
    23,
    ['00:00:00+01:00', '01:00:00+01:00', '03:00:00+02:00', '04:00:00+02:00'],
  ],
  [
    'Europe/Berlin',
    '2025-10-26',
    '2025-10-27',
    25,
    ['00:00:00+02:00', '01:00:00+02:00', '02:00:00+02:00', '02:00:00+01:00'],
  ],
  [
    'Australia/Lord_Howe',
    '2025-10-05',
    '2025-10-06',
    24,
    ['00:00:00+10:30', '01:00:00+10:30', '02:30:00+11:00', '03:00:00+11:00'],
  ],
  [
    'Australia/Lord_Howe',
    '2025-04-06',
    '2025-04-07',
    25,
    ['00:00:00+11:00', '01:00:00+11:00', '01:30:00+10:30', '02:00:00+10:30'],
  ],
  [
    'America/Havana',
    '2025-03-09',
    '2025-03-10',
    23,
    ['01:00:00-04:00', '02:00:00-04:00', '03:00:00-04:00', '04:00:00-04:00'],
  ],
  [
    'America/Havana',
    '2025-11-02',
    '2025-11-03',
    25,
    ['00:00:00-04:00', '00:00:00-05:00', '01:00:00-05:00', '02:00:00-05:00'],
  ],
])('the hours of %s on %s', async (tz, from, to, count, first) => {
  const starts = await startsOf({ tz, from, to, interval: 'hour' });
  expect([starts.length, starts.slice(0, 4)]).toEqual([count, first.map((time) => `${from}T${time}`)]);
});

test('in any zone, each click is on the day that a clock there showed', async () => {
  const odd = [
    'America/Havana',
    'America/Santiago',
    'Australia/Lord_Howe',
    'Pacific/Chatham',
    'Atlantic/Azores',
  ];
  const anyZone = fc.oneof(fc.constantFrom(...odd), fc.constantFrom(...Intl.supportedValuesOf('timeZone')));
  const clockChange = fc.constantFrom('03-09', '03-30', '04-06', '09-07', '09-28', '10-05', '10-26', '11-02');
  const quarters = fc.integer({ min: -150, max: 150 });
  const property = fc.asyncProperty(
    anyZone,
    clockChange,
    quarters,
    fc.constantFrom('day', 'hour'),
    async (tz, day, shift, interval) => {
      const first = Date.parse(`2025-${day}T00:00Z`) + (shift - 100) * QUARTER_HOUR_MS;
      const times = Array.from({ length: 200 }, (_, n) => first + n * QUARTER_HOUR_MS);
      const [from, to] = [first, times.at(-1) + 1].map((time) => new Date(time).toISOString());
      const { clicks, series } = await statistics({ tz, from, to, interval }, times);

      const { format } = new Intl.DateTimeFormat('sv', { timeZone: tz });
      const days = series.flatMap((point) => Array(point.clicks).fill(point.start.slice(0, 10)));
      expect([clicks, days]).toEqual([200, times.map((time) => format(time))]);
      if (interval === 'day') expect(series).toHaveLength(new Set(days).size);
    },
  );
  await fc.assert(property, { seed: 5, numRuns: 40 });
});

test('bounds widen to quarter hours, and a bound on one is exact', async () => {
  const times = ['09:59', '10:01', '10:29', '10:30'].map((time) => `2030-06-01T${time}Z`);
  for (const [from, to] of [
    ['10:07', '10:16'],
    ['10:00', '10:30'],
  ]) {
    const range = { from: `2030-06-01T${from}:00Z`, to: `2030-06-01T${to}:00Z`, interval: 'hour' };
    expect(await seriesOf(range, times)).toEqual([['2030-06-01T10:00:00Z', 2]]);
  }
});

test('a week starts on Monday and a month on its first, in the zone, also where that midnight is skipped', async () => {
  const berlin = { tz: 'Europe/Berlin', from: '2025-03-26', to: '2025-04-02' };
  const times = ['2025-03-30T21:59Z', '2025-03-30T22:00Z', '2025-03-31T22:00Z'];
  expect(await seriesOf({ ...berlin, interval: 'week' }, times)).toEqual([
    ['2025-03-24T00:00:00+01:00', 1],
    ['2025-03-31T00:00:00+02:00', 2],
  ]);
  expect(await seriesOf({ ...berlin, interval: 'month' }, times)).toEqual([
    ['2025-03-01T00:00:00+01:00', 2],
    ['2025-04-01T00:00:00+02:00', 1],
  ]);
  expect(
    await startsOf({ tz: 'America/Asuncion', from: '2023-09-30', to: '2023-11-02', interval: 'month' }),
  ).toEqual(['2023-09-01T00:00:00-04:00', '2023-10-01T01:00:00-03:00', '2023-11-01T00:00:00-03:00']);
});

test('a long list has the 256 largest names and then other, and still adds up', async () => {
  const link = newLink();
  const clicks = Array.from({ length: 800 }, (_, n) => ({ link, referrer: `${Math.min(n, 300)}.example` }));
  await analytics.sink.send([produce(Date.parse('2030-06-10'), clicks)]);
  const { referrers } = await analytics.service.statistics(queryOf(link, {}));
  expect([referrers.length, referrers[0], referrers.at(-1)]).toEqual([
    257,
    { name: '300.example', clicks: 500 },
    { name: 'other', clicks: 45 },
  ]);
});

test('a query ends when it is cancelled, and is refused as too large at its deadline', async () => {
  const summarize = (_, signal) => new Promise((_, reject) => signal.addEventListener('abort', reject));
  const clicks = { ...storage.stores.clicks, summarize };
  const slow = createAnalytics({ stores: { clicks }, clock: Date.now });
  await slow.stop();
  jest.useFakeTimers();
  const [left, waited] = ['/left', '/waited'].map((link) =>
    slow.service.statistics(queryOf(link, {})).catch((error) => error),
  );
  await slow.service.cancel({ queryId: '/left' });
  jest.advanceTimersByTime(6000);
  jest.useRealTimers();
  expect(await left).toBeInstanceOf(CallerGoneError);
  expect(await waited).toMatchObject({
    code: 'query_too_large',
    message: expect.stringContaining('Shorten the range'),
  });
});

test.each([
  [{ tz: 'Mars/Olympus' }, 'tz', /IANA time zone/],
  [{ tz: '' }, 'tz', /IANA time zone/],
  [{ from: '2030-06-02', to: '2030-06-01' }, 'from', /must be before `to`/],
  [{ from: '2031-01-01' }, 'from', /end of today/],
  [{ from: '2029-01-01', interval: 'hour' }, 'interval', /too many intervals.*ask for days/],
  [{ from: '1990-01-01' }, 'interval', /too many intervals/],
  [{ from: '0000-01-01', to: '0000-01-02' }, 'from', /between the years/],
  [{ to: '9999-12-31T23:59:59-23:59' }, 'to', /between the years/],
])('%j is refused', async (range, field, detail) => {
  await expect(statistics(range)).rejects.toMatchObject({
    code: 'invalid_request',
    extras: { field },
    message: expect.stringMatching(detail),
  });
});
