import { spanInWords } from './spans';

test.each([
  [1, '1 second'],
  [90, '90 seconds'],
  [60, '1 minute'],
  [715, '12 minutes'],
  [86_400, '1 day'],
  [365 * 86_400, '1 year'],
  [500 * 86_400, '500 days'],
  [157_766_400, '5 years'],
])('%i seconds are %s', (seconds, words) => expect(spanInWords(seconds)).toBe(words));
