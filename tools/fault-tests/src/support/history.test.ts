import { ABSENT, GONE, staleVisits } from './history';

const at = (startedAt, endedAt, state, status) => ({ code: 'c', state, status, startedAt, endedAt });
const created = at(10, 20, 'first', 201);

test.each([
  ['unknown before the create', [created], at(0, 5, ABSENT), false],
  ['unknown after the create', [created], at(21, 22, ABSENT), true],
  ['a destination before anyone asked for it', [created], at(0, 5, 'first'), true],
  ['the old destination during an edit', [created, at(30, 40, 'second', 200)], at(39, 45, 'first'), false],
  ['the new destination during an edit', [created, at(30, 40, 'second', 200)], at(25, 31, 'second'), false],
  ['the old destination after an edit', [created, at(30, 40, 'second', 200)], at(41, 45, 'first'), true],
  ['a destination after a delete', [created, at(30, 40, GONE, 204)], at(41, 45, 'first'), true],
  [
    'the old destination just after a 202',
    [created, at(30, 40, 'second', 202)],
    at(2000, 2001, 'first'),
    false,
  ],
  [
    'the old destination long after a 202',
    [created, at(30, 40, 'second', 202)],
    at(2041, 2042, 'first'),
    true,
  ],
  ['the old destination after a 503', [created, at(30, 40, 'second', 503)], at(9000, 9001, 'first'), false],
  ['the new destination after a 503', [created, at(30, 40, 'second', 503)], at(9000, 9001, 'second'), false],
  ['the destination of a refused edit', [created, at(30, 40, 'second', 412)], at(41, 45, 'second'), true],
])('the checker judges a visit that sees %s', (_, writes, visit, isStale) => {
  expect(staleVisits({ writes, visits: [visit], cacheTroubles: [] })).toEqual(isStale ? [visit] : []);
});
