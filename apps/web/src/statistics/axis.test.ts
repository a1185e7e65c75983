import fc from 'fast-check';
import { axisTop } from './axis';

test('the axis holds the highest bar, which fills half of it at least, and halves evenly', () => {
  fc.assert(
    fc.property(fc.integer({ min: 1, max: 1e9 }), (highest) => {
      const top = axisTop(highest);
      return top >= highest && top <= 2 * highest && top % 2 === 0;
    }),
    { seed: 5, numRuns: 1000 },
  );
  expect([0, 1, 7, 11, 1530].map(axisTop)).toEqual([2, 2, 8, 12, 1600]);
});
