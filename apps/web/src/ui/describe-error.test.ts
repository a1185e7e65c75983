import { ApiError, UnexpectedResponseError } from '@shorthop/client';
import { describeError } from './describe-error';

test.each([
  ['alias', 'alias: is taken; choose another', 'Custom ending is taken; choose another.'],
  ['rules.0.long_url', 'rules.0.long_url: must be a URL', 'Rule 1 destination must be a URL.'],
  ['current_password', 'current_password: wrong', 'Current password: wrong.'],
  ['password', 'password: must be at most 72 bytes', 'Password is too long.'],
  [undefined, 'Slow down.', 'Slow down.'],
])('a problem with %s is put in the words of the form', (field, detail, words) => {
  const problem = { type: '', title: '', status: 400, code: 'invalid_request', field, detail } as const;
  expect(describeError(new ApiError(problem))).toBe(words);
});

test.each([
  ['unauthorized', 'Sign in, or send a token or API key as "Authorization: Bearer …".', /signed out/],
  ['unauthorized', 'This management token is wrong.', /management link/],
  ['internal_error', 'Give the operator the X-Request-Id header.', /tell the operator/],
] as const)('%s is not told in the words of HTTP', (code, detail, words) => {
  expect(describeError(new ApiError({ type: '', title: '', status: 400, code, detail }))).toMatch(words);
});

test("a proxy's error page is not shown", () => {
  expect(describeError(new UnexpectedResponseError(502))).toMatch(/^Shorthop is not answering/);
});
