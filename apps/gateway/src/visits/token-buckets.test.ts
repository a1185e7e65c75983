import { createTokenBuckets } from './token-buckets';

const NOW = Date.UTC(2030, 0, 1);
const size = { perMinute: 300, capacity: 3000 };

function takeAll(buckets, key, now) {
  let taken = 0;
  while (buckets.take(key, now) === 0) taken += 1;
  return taken;
}

test.each([size, { perMinute: 30_000, capacity: 30_000 }, { perMinute: 7, capacity: 7 }])(
  'gives its capacity at once and its rate from then on: %j',
  (bucket) => {
    const buckets = createTokenBuckets(bucket);
    expect(takeAll(buckets, 'a', NOW)).toBe(bucket.capacity);
    expect(takeAll(buckets, 'a', NOW + 60_000)).toBe(bucket.perMinute);
    expect(takeAll(buckets, 'a', NOW + 86_400_000)).toBe(bucket.capacity);
  },
);

test('says how long to wait, debts included, and a refusal costs nothing', () => {
  const buckets = createTokenBuckets(size);
  takeAll(buckets, 'a', NOW);
  expect(buckets.take('a', NOW)).toBe(200);
  buckets.charge('a', 9, NOW);
  expect(buckets.take('a', NOW)).toBe(2000);
  expect(buckets.take('a', NOW + 2000)).toBe(0);
});

test('a flood of addresses neither frees a limited one nor limits a new one', () => {
  const buckets = createTokenBuckets(size, 256);
  takeAll(buckets, 'limited', NOW);
  let refused = 0;
  for (let index = 0; index < 100_000; index += 1) {
    const key = `10.${index >> 16}.${(index >> 8) & 255}.${index & 255}`;
    if (buckets.take(key, NOW) > 0) refused += 1;
    buckets.charge(key, 9, NOW);
  }
  expect(refused).toBe(0);
  expect(buckets.take('limited', NOW)).toBeGreaterThan(0);
  expect(takeAll(buckets, 'newcomer', NOW)).toBe(size.capacity);
});
