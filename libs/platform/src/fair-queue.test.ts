import { UnavailableError } from './errors';
import { createFairQueue } from './fair-queue';
import { CallerGoneError } from './requester';
import { shareCpu } from './share-cpu';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function setUp(options) {
  const queue = createFairQueue({ name: 'the queue', concurrency: 1, maxWaiting: 100, ...options });
  const started = [];
  const add = (key, signal) =>
    queue({ key, signal }, () => {
      started.push(key);
      return new Promise((resolve) => setTimeout(resolve, 100, 'done'));
    }).catch((error) => error);
  return { started, add };
}

test('a newcomer waits only for the running job, behind any number of busy requesters', async () => {
  const { started, add } = setUp();
  for (let round = 0; round < 10; round++) for (const key of 'abcdefg') void add(key);
  await jest.advanceTimersByTimeAsync(1450);
  void add('newcomer');
  await jest.advanceTimersByTimeAsync(100);
  expect(started.at(-1)).toBe('newcomer');
});

test('someone who has run a few jobs before goes ahead of a burst from new requesters', async () => {
  const { started, add } = setUp();
  for (let count = 0; count < 3; count++) void add('regular');
  await jest.runAllTimersAsync();
  for (let round = 0; round < 10; round++) for (const key of 'abcdefg') void add(key);
  void add('regular');
  await jest.advanceTimersByTimeAsync(150);
  expect(started.slice(3)).toEqual(['a', 'regular']);
});

test('a full queue drops a job of whoever has the most waiting, not the newcomer', async () => {
  const { add } = setUp({ maxWaiting: 3 });
  const outcomes = Promise.all(['greedy', 'greedy', 'greedy', 'greedy', 'newcomer'].map((key) => add(key)));
  await jest.runAllTimersAsync();
  expect(await outcomes).toEqual(['done', 'done', 'done', expect.any(UnavailableError), 'done']);
});

test('a job whose requester has gone never starts, and frees its place', async () => {
  const { started, add } = setUp({ maxWaiting: 1 });
  const gone = new AbortController();
  void add('first');
  const abandoned = add('gone', gone.signal);
  gone.abort();
  const last = add('last');
  await jest.runAllTimersAsync();
  expect(await abandoned).toBeInstanceOf(CallerGoneError);
  expect(await add('gone', gone.signal)).toBeInstanceOf(CallerGoneError);
  expect([await last, started]).toEqual(['done', ['first', 'last']]);
});

test('one requester cannot take every slot', async () => {
  const { started, add } = setUp({ concurrency: 3, concurrencyPerRequester: 2 });
  for (const key of 'aaaab') void add(key);
  await jest.advanceTimersByTimeAsync(1);
  expect(started).toEqual(['a', 'a', 'b']);
});

test('slow steps leave the thread to timers and sockets between them', async () => {
  jest.useRealTimers();
  const order = [];
  const step = () => {
    Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 15);
    order.push('step');
    setTimeout(() => order.push('other'));
  };
  await Promise.all([shareCpu(step), shareCpu(step)]);
  expect(order.slice(0, 3)).toEqual(['step', 'other', 'step']);
});
