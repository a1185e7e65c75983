import { MINUTE_MS } from '@shorthop/platform';
import { createCheckTokens } from './check-tokens';

it('vouches for one destination, for five minutes, under one secret', () => {
  let now = 0;
  const tokens = createCheckTokens('a secret', () => now);
  const url = 'https://example.com/';
  const token = tokens.issue(url, 'unknown');

  expect(tokens.verdictOf(token, `${url}other`)).toBeNull();
  expect(tokens.verdictOf(token.replace('unknown', 'safe'), url)).toBeNull();
  expect(createCheckTokens('another secret', () => now).verdictOf(token, url)).toBeNull();
  now = 5 * MINUTE_MS - 1;
  expect(tokens.verdictOf(token, url)).toBe('unknown');
  now += 1;
  expect(tokens.verdictOf(token, url)).toBeNull();
});
