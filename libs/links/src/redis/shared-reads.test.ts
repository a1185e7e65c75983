import { UnavailableError } from '@shorthop/platform';
import { shareReads } from './shared-reads';

const nextTurn = () => new Promise(setImmediate);

function setUp() {
  const reads = [];
  const read = shareReads((ids) => new Promise((finish) => reads.push({ ids: [...ids], finish })));
  return { reads, read };
}

test('callers that have to wait share one read, and none joins a read that has started', async () => {
  const { reads, read } = setUp();
  const results = Array.from({ length: 20 }, () => read(['a']));
  await nextTurn();
  const running = reads.length;
  reads.forEach(({ finish }) => finish('old'));
  await nextTurn();
  expect(reads).toHaveLength(running + 1);
  expect(reads[running].ids).toEqual(['a']);
  reads[running].finish('new');
  expect(await Promise.all(results)).toEqual([
    ...Array(running).fill('old'),
    ...Array(20 - running).fill('new'),
  ]);
});

test('refuses callers past its bound', async () => {
  const { read } = setUp();
  const results = Array.from({ length: 100 }, (_, call) =>
    read(Array.from({ length: 256 }, (_, id) => `${call}/${id}`)),
  );
  await expect(Promise.race(results)).rejects.toBeInstanceOf(UnavailableError);
});
