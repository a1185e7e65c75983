import { previousQuery, rangeOf, rangeProblem, rangeQuery } from './ranges';

test.each([0, 23])('a preset ends with the day on the local calendar, at %i:30', (hour) => {
  expect(rangeOf('7d', new Date(2032, 2, 3, hour, 30))).toEqual({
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

test('long ranges go by the week or the month', () => {
  const intervalFrom = (first) => rangeQuery({ first, last: '2030-12-31' }).interval;
  expect(['2030-10-03', '2030-01-01', '2028-01-01'].map(intervalFrom)).toEqual(['day', 'week', 'month']);
});

describe('the previous period', () => {
  const now = new Date(2030, 2, 10, 9, 30);

  test('of a finished range ends where that starts', () => {
    expect(previousQuery({ first: '2030-03-01', last: '2030-03-07' }, now)).toMatchObject({
      from: '2030-02-22',
      to: '2030-03-01',
    });
  });

  test('of a running range has run for as long', () => {
    expect(previousQuery(rangeOf('7d', now), now)).toMatchObject({
      from: '2030-02-25',
      to: new Date(2030, 2, 3, 9, 30).toISOString(),
    });
  });

  test('does not exist for the future, or before 1980', () => {
    expect(previousQuery({ first: '2030-03-11', last: '2030-03-12' }, now)).toBeUndefined();
    expect(previousQuery({ first: '1980-01-02', last: '1980-01-09' }, now)).toBeUndefined();
  });
});

test.each([
  ['2020-13-45', '2021-01-01', 'both dates'],
  ['2020-02-30', '2021-01-01', 'both dates'],
  ['2020-01-01', '2030-12-13', undefined],
  ['2020-01-01', '2030-12-14', 'too long'],
  ['2020-01-02', '2020-01-01', 'before the first'],
  ['0202-01-01', '2020-01-01', 'both dates'],
  ['2020-01-01', '', 'both dates'],
])('from %s through %s has the problem %s', (first, last, problem) => {
  expect(rangeProblem({ first, last })).toEqual(problem && expect.stringContaining(problem));
});
