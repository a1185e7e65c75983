import { batchCalls } from './batch-calls';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

function setUp(options) {
  const calls = [];
  const double = batchCalls(
    (items) =>
      new Promise((resolve, fail) => {
        calls.push({ items: [...items], fail, answer: () => resolve(items.map((item) => item * 2)) });
      }),
    options,
  );
  const callsAfter = async (ms) => (await jest.advanceTimersByTimeAsync(ms), calls.map(({ items }) => items));
  return { calls, double, callsAfter };
}

test('a lone caller waits for nothing, and those who come meanwhile share the next call', async () => {
  const { calls, double, callsAfter } = setUp();
  const first = double(1);
  expect(await callsAfter(1)).toEqual([[1]]);
  const later = [double(2), double(3)];
  expect(await callsAfter(10)).toEqual([[1]]);

  calls[0].answer();
  expect(await callsAfter(1)).toEqual([[1], [2, 3]]);
  calls[1].answer();
  expect(await Promise.all([first, ...later])).toEqual([2, 4, 6]);
});

test('a call that is stuck holds up the next only briefly, and its failure is its own', async () => {
  const { calls, double, callsAfter } = setUp();
  const stuck = double(1);
  await callsAfter(1);
  const next = double(2);
  expect(await callsAfter(100)).toEqual([[1], [2]]);

  calls[0].fail(new Error('down'));
  calls[1].answer();
  await expect(stuck).rejects.toThrow('down');
  expect(await next).toBe(4);
});

test('a crowd is split into calls of a bounded size', async () => {
  const { calls, double, callsAfter } = setUp();
  const numbers = Array.from({ length: 250 }, (_, number) => number);
  const answers = Promise.all(numbers.map((number) => double(number)));
  expect((await callsAfter(100)).map(({ length }) => length)).toEqual([100, 100, 50]);
  for (const { answer } of calls) answer();
  expect(await answers).toEqual(numbers.map((number) => number * 2));
});

test('runs several batches at once, and refuses callers past its bound', async () => {
  const bound = { maxBatches: 3, dependency: 'the store' };
  const options = { concurrency: 2, maxWaitMs: null, maxSize: 10, sizeOf: (item) => item, bound };
  const { calls, double, callsAfter } = setUp(options);
  for (const number of [4, 6, 10, 11]) void double(number);
  await expect(double(1)).rejects.toThrow('the store is unavailable');
  expect(await callsAfter(5000)).toEqual([[4, 6], [10]]);
  calls[1].answer();
  expect(await callsAfter(1)).toEqual([[4, 6], [10], [11]]);
});
