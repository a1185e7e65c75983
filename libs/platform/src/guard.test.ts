import { once } from 'node:events';
import { connect, createServer } from 'node:net';
import { dependenciesDown } from './dependencies';
import { UnavailableError } from './errors';
import { createGuard } from './guard';

const never = () => new Promise(() => undefined);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

async function outcomeAfter(waitMs, call) {
  const outcome = call.catch((error) => error);
  await jest.advanceTimersByTimeAsync(waitMs + 1);
  return outcome;
}

test('a missed deadline is an outage whatever `isOutage` says, and an answer is passed on', async () => {
  const guard = createGuard({ dependency: 'picky', deadlineMs: 100, isOutage: () => false });
  expect(await outcomeAfter(100, guard(never))).toBeInstanceOf(UnavailableError);
  const answer = new Error('duplicate key');
  await expect(guard(() => Promise.reject(answer))).rejects.toBe(answer);
});

test('an open breaker fails calls at once, also while one call tests a frozen server, until that is back', async () => {
  const guard = createGuard({ dependency: 'frozen', deadlineMs: 100 });
  const call = jest.fn(async () => 'answer');
  for (let failures = 0; failures < 5; failures++) await outcomeAfter(100, guard(never));
  expect(dependenciesDown()).toEqual(['frozen']);
  await expect(guard(call)).rejects.toThrow(UnavailableError);

  await jest.advanceTimersByTimeAsync(500);
  const probe = guard(never);
  await expect(guard(call)).rejects.toThrow(UnavailableError);
  expect(call).not.toHaveBeenCalled();

  await outcomeAfter(600, probe);
  expect(await guard(call)).toBe('answer');
  expect(dependenciesDown()).toEqual([]);
});

test('an answer that arrived while this process stalled is no outage', async () => {
  jest.useRealTimers();
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const client = connect(server.address().port, '127.0.0.1');
  const [[peer]] = await Promise.all([once(server, 'connection'), once(client, 'connect')]);
  const guard = createGuard({ dependency: 'prompt', deadlineMs: 10 });
  await new Promise(setImmediate);
  const answer = guard(() => once(client, 'data'));
  peer.end('answer');
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 200);
  await expect(answer.then(String).finally(() => server.close())).resolves.toBe('answer');
});

test('a call that finds itself past the deadline is an outage too', async () => {
  const guard = createGuard({ dependency: 'heedful', deadlineMs: 100, isOutage: () => false });
  const call = guard((throwIfLate) => new Promise((resolve) => setTimeout(resolve, 100)).then(throwIfLate));
  expect(await outcomeAfter(100, call)).toBeInstanceOf(UnavailableError);
});

test('a step back of the system clock does not keep the breaker open', async () => {
  const guard = createGuard({ dependency: 'stepped', deadlineMs: 100 });
  for (let failures = 0; failures < 5; failures++) await outcomeAfter(100, guard(never));
  jest.setSystemTime(Date.now() - 3_600_000);
  await jest.advanceTimersByTimeAsync(500);
  expect(await guard(async () => 'answer')).toBe('answer');
});
