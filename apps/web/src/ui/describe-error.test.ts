import { ApiError, UnexpectedResponseError } from '@shorthop/client';
import { describeError } from './describe-error';

test.each([
  ['alias', 'alias: is taken; choose another', 'Custom ending is taken; choose another.'],
  ['rules.0.long_url', 'rules.0.long_url: must be a URL', 'Rule 1 destination must be a URL.'],
  ['current_password', 'current_password: wrong', 'Current password: wrong.'],
  [undefined, 'Slow down.', 'Slow down.'],
])('a problem with %s is put in the words of the form', (field, detail, words) => {
  const problem = { type: '', title: '', status: 400, code: 'invalid_request', field, detail } as const;
  expect(describeError(new ApiError(problem))).toBe(words);
});

test("a proxy's error page is not shown", () => {
  expect(describeError(new UnexpectedResponseError(502))).toMatch(/^The server answered with status 502/);
});
