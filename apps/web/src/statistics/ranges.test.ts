import { presetRange, rangeQuery } from './ranges';

test.each([0, 23])('a preset ends with the day on the local calendar, at %i:30', (hour) => {
  expect(presetRange('7 days', new Date(2032, 2, 3, hour, 30))).toEqual({
    first: '2032-02-26',
    last: '2032-03-03',
  });
});

test('the last day is included, and up to three days go by the hour', () => {
  const last = '2030-12-31';
  expect(rangeQuery({ first: '2030-12-29', last })).toEqual({
    from: '2030-12-29',
    to: '2031-01-01',
    interval: 'hour',
  });
  expect(rangeQuery({ first: '2030-12-28', last }).interval).toBe('day');
});
