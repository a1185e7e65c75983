import { formatDuration } from './format';

test.each([
  [1826 * 86_400, '5 years'],
  [400 * 86_400, '400 days'],
  [36 * 3_600, '36 hours'],
  [3_600, '1 hour'],
  [90, '90 seconds'],
])('%i seconds are %s', (seconds, words) => {
  expect(formatDuration(seconds)).toBe(words);
});
