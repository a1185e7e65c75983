import { extensionsFor } from './extensions';

const DAY_SECONDS = 86_400;
const situation = {
  nowMs: Date.parse('2031-01-01T00:00:00Z'),
  defaultTtlSeconds: 90 * DAY_SECONDS,
  hasAccount: true,
};
const editsFor = (expiresAt: string, changes = {}) =>
  extensionsFor({ ...situation, expiresAt, ...changes }).map(({ edit }) => edit);

test('an expired link is extended from now', () => {
  expect(editsFor('2030-06-01T00:00:00Z')).toEqual([
    { expires_at: '2031-01-31T00:00:00.000Z' },
    { ttl: 90 * DAY_SECONDS },
    { expires_at: '2032-01-01T00:00:00.000Z' },
    { expires_at: null },
  ]);
});

test('no choice shortens a life', () => {
  expect(editsFor('2033-01-01T00:00:00Z')).toEqual([
    { expires_at: '2033-01-31T00:00:00.000Z' },
    { expires_at: '2034-01-01T00:00:00.000Z' },
    { expires_at: null },
  ]);
});

test('a new link is not offered the seconds that it has lived', () => {
  expect(editsFor('2031-03-31T23:59:55Z', { hasAccount: false })).toEqual([]);
});

test('a management token is offered nothing past the default lifetime', () => {
  expect(editsFor('2031-03-15T00:00:00Z', { hasAccount: false })).toEqual([{ ttl: 90 * DAY_SECONDS }]);
});
