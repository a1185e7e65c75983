import type { LinkView } from '@shorthop/contracts';
import { draftOf, editBetween, emptyDraft, newLinkOf, rebased } from './draft';

const link = {
  long_url: 'https://example.com/',
  title: 'Menu',
  tags: ['food, drink'],
  forward_query: true,
  rules: [{ when: { country: ['DE', 'AT'], system: ['ios'] }, long_url: 'https://example.com/de' }],
  split: [{ long_url: 'https://example.com/a', weight: 0.5 }],
} as LinkView;
const opened = draftOf(link);
const sent = (body: object) => JSON.parse(JSON.stringify(body));

test('a plain link is sent as its URL alone, which lets an account reuse it', () => {
  expect(sent(newLinkOf({ ...emptyDraft, longUrl: ' example.com ' }))).toEqual({ long_url: 'example.com' });
});

test('an alias replaces the code length', () => {
  const draft = { ...emptyDraft, longUrl: 'example.com', codeLength: '16' };
  expect(newLinkOf(draft).code_length).toBe(16);
  expect(sent(newLinkOf({ ...draft, alias: 'menu' }))).toEqual({ long_url: 'example.com', alias: 'menu' });
});

test('options pass through the form unchanged', () => {
  expect(sent(newLinkOf(opened))).toEqual(link);
});

test.each([
  [{}, {}],
  [{ title: ' ' }, { title: null }],
  [{ nextTag: ' print ' }, { tags: ['food, drink', 'print'] }],
  [{ expiry: '3600' }, { ttl: 3600 }],
  [{ expiry: 'never' }, { expires_at: null }],
  [
    { expiry: 'date', expiryDate: '2040-01-02T03:04' },
    { expires_at: new Date(2040, 0, 2, 3, 4).toISOString() },
  ],
  [{ password: ' pass ' }, { password: ' pass ' }],
  [{ password: 'typed', removesPassword: true }, { password: null }],
  [
    { rules: [], forwardsQuery: false },
    { rules: [], forward_query: false },
  ],
])('changing %j sends only %j', (changes, edit) => {
  expect(editBetween(opened, { ...opened, ...changes })).toStrictEqual(edit);
});

test('after a lost race, what was typed stays and the other fields follow the winner', () => {
  const winner = draftOf({
    ...link,
    long_url: 'https://example.com/theirs',
    title: 'Theirs',
    tags: ['theirs'],
  });
  const draft = rebased({ ...opened, title: 'Mine', nextTag: 'mine' }, opened, winner);
  expect(editBetween(winner, draft)).toEqual({ title: 'Mine', tags: ['theirs', 'mine'] });
});
