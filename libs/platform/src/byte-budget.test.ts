import { createByteBudget } from './byte-budget';

function setUp() {
  const reserve = createByteBudget(100);
  const evicted = [];
  const hold = (key, bytes) => {
    const reservation = reserve(key, (why) => evicted.push([key, why]));
    reservation.add(bytes);
    return reservation;
  };
  return { evicted, hold };
}

test('nobody gets more than half, until they release some', () => {
  const { evicted, hold } = setUp();
  const first = hold('a', 30);
  hold('a', 30);
  expect(evicted).toEqual([['a', 'over_share']]);
  first.release();
  first.release();
  hold('a', 50);
  expect(evicted).toHaveLength(1);
});

test('when it is full, the largest holder gives way to a newcomer', () => {
  const { evicted, hold } = setUp();
  hold('a', 30);
  hold('b', 20);
  hold('b', 20);
  hold('c', 30);
  hold('newcomer', 5);
  expect(evicted).toEqual([['b', 'crowded_out']]);
});

test('bytes that are in use are never evicted, so the newcomer is', () => {
  const { evicted, hold } = setUp();
  hold('a', 50).pin();
  hold('b', 50).pin();
  hold('newcomer', 1).add(1);
  expect(evicted).toEqual([['newcomer', 'crowded_out']]);
});
