import { callerHeaders, deriveCallKey, readSignedCaller } from './signed-calls';

const key = deriveCallKey('a'.repeat(32));
const target = { method: 'GET', url: '/api/v1/links/abc' };
const caller = {
  kind: 'account',
  id: 'u',
  role: 'user',
  plan: 'free',
  email: 'a@example.com',
  emailVerified: false,
};
const headers = callerHeaders(key, target, caller);

afterEach(() => jest.useRealTimers());

test('a signed caller arrives', () => {
  expect(readSignedCaller(key, { ...target, headers })).toEqual(caller);
});

test.each([
  ['no signature', { headers: {} }],
  ['another method', { method: 'DELETE' }],
  ['another path', { url: '/api/v1/links/xyz' }],
  ['another secret', { headers: callerHeaders(deriveCallKey('b'.repeat(32)), target, caller) }],
  [
    'another caller',
    {
      headers: {
        ...callerHeaders(key, target, { ...caller, role: 'admin' }),
        'x-shorthop-signature': headers['x-shorthop-signature'],
      },
    },
  ],
])('%s is refused', (_name, change) => {
  expect(() => readSignedCaller(key, { ...target, headers, ...change })).toThrow(/signed calls only/);
});

test('an old signature is refused', () => {
  jest.useFakeTimers({ now: Date.now() + 61_000 });
  expect(() => readSignedCaller(key, { ...target, headers })).toThrow(/signed calls only/);
});
