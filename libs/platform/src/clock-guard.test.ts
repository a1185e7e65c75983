import { createClockGuard, isClockConfirmed } from './clock-guard';
import { DAY_MS, HOUR_MS, MINUTE_MS } from './time';

const TEN_YEARS_MS = 3650 * DAY_MS;
let time, record, isDiskFull;

function startServer(skewMs = 0) {
  const store = {
    readClock: async () => record,
    async writeClock(next) {
      if (isDiskFull) throw new Error('full');
      record = next;
    },
  };
  return createClockGuard(
    store,
    () => time.wall + skewMs,
    () => time.monotonic,
  );
}

async function run(forMs, ...servers) {
  for (let ranMs = 0; ranMs < forMs; ranMs += MINUTE_MS) {
    time.wall += MINUTE_MS;
    time.monotonic += MINUTE_MS;
    for (const server of servers) await server.check();
  }
  return servers.map((server) => server.mayErase());
}

beforeEach(() => {
  time = { wall: Date.UTC(2030, 0, 1), monotonic: 0 };
  record = { seenAt: time.wall, pauseLeftMs: 0 };
  isDiskFull = false;
});

test('a night off and a small correction change nothing', async () => {
  time.wall += 16 * HOUR_MS;
  const server = startServer();
  expect(server.mayErase()).toBe(false);
  expect(await run(MINUTE_MS, server)).toEqual([true]);
  time.wall -= 5 * MINUTE_MS;
  expect(await run(MINUTE_MS, server)).toEqual([true]);
});

test.each([
  ['a long downtime', () => (time.wall += 40 * DAY_MS)],
  ['a clock set back', () => (time.wall -= TEN_YEARS_MS)],
  ['stores with no record', () => (record = null)],
])('after %s it takes a day of running, however many instances run', async (_, change) => {
  change();
  const servers = [startServer(), startServer(), startServer()];
  expect(await run(23 * HOUR_MS, ...servers)).toEqual([false, false, false]);
  expect(isClockConfirmed(record, time.wall)).toBe(false);
  expect(await run(2 * HOUR_MS, ...servers)).toEqual([true, true, true]);
  expect([isClockConfirmed(record, time.wall), isClockConfirmed(record, time.wall + 2 * DAY_MS)]).toEqual([
    true,
    false,
  ]);
});

test('a jump while running stops erasing at once, even if it cannot be saved', async () => {
  const server = startServer();
  await server.check();
  time.wall += 3 * HOUR_MS;
  expect(server.mayErase()).toBe(false);
  isDiskFull = true;
  await expect(server.check()).rejects.toThrow('full');
  isDiskFull = false;
  expect(await run(23 * HOUR_MS, server)).toEqual([false]);
});

test('running time adds up over restarts, and downtime does not count', async () => {
  record = null;
  const results = [];
  for (let day = 0; day < 3; day++) {
    results.push(...(await run(9 * HOUR_MS, startServer())));
    time.wall += 15 * HOUR_MS;
  }
  expect(results).toEqual([false, false, true]);
});

test('an instance whose clock disagrees with the others never erases', async () => {
  expect((await run(2 * DAY_MS, startServer(), startServer(TEN_YEARS_MS)))[1]).toBe(false);
});
