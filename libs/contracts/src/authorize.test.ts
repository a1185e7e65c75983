import { authorize, can } from './authorize';

const account = (id, more = {}) => ({ kind: 'account', id, role: 'user', plan: 'free', ...more });
const actors = {
  anonymous: { kind: 'anonymous' },
  holder: { kind: 'token', tokenHash: 'right' },
  otherToken: { kind: 'token', tokenHash: 'wrong' },
  owner: account('ada'),
  premium: account('bob', { plan: 'premium' }),
  admin: account('root', { role: 'admin' }),
};
const anonymousLink = { tokenHashes: ['right', undefined] };

test.each([
  ['list', 'ada', 'owner'],
  ['read', 'ada', 'owner admin'],
  ['read', anonymousLink, 'holder admin'],
  ['edit', 'ada', 'owner'],
  ['edit', anonymousLink, ''],
  ['setExpiry', 'ada', 'owner'],
  ['setExpiry', anonymousLink, 'holder'],
  ['delete', 'ada', 'owner'],
  ['delete', anonymousLink, 'holder'],
  ['create', 'ada', 'owner'],
  ['create', null, 'anonymous'],
  ['useOptions', null, 'owner premium admin'],
  ['useShortCodes', null, 'premium admin'],
  ['moderate', null, 'admin'],
  ['exceedQuotas', null, 'admin'],
])('%s in %j is for: %s', (action, workspace, allowed) => {
  const names = Object.keys(actors).filter((name) => can(actors[name], action, workspace));
  expect(names.join(' ')).toBe(allowed);
});

test('a refusal names the field and what it needs', () => {
  expect(() => authorize(actors.owner, 'useShortCodes', null, 'code_length', 'for 6 characters')).toThrow(
    'code_length: needs a premium account for 6 characters',
  );
});
