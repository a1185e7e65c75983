import { presetRange, rangeProblem, rangeQuery } from './ranges';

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

test.each([
  ['2020-01-01', '2030-12-13', undefined],
  ['2020-01-01', '2030-12-14', 'too long'],
  ['2020-01-02', '2020-01-01', 'before the first'],
  ['0202-01-01', '2020-01-01', 'both dates'],
  ['2020-01-01', '', 'both dates'],
])('from %s through %s has the problem %s', (first, last, problem) => {
  expect(rangeProblem({ first, last })).toEqual(problem && expect.stringContaining(problem));
});
