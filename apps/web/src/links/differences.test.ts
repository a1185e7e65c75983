import { differencesBetween } from './differences';

test('lists what differs, in words', () => {
  const before = { long_url: 'https://a.example/', title: 'Same', tags: ['x'], has_password: true };
  const after = { long_url: 'https://b.example/', title: 'Same', tags: [], has_password: false };
  expect(differencesBetween(before, after)).toEqual([
    { label: 'Destination', from: 'https://a.example/', to: 'https://b.example/' },
    { label: 'Tags', from: 'x', to: 'none' },
    { label: 'Password', from: 'on', to: 'off' },
  ]);
});

test('a new link lists only what is set', () => {
  const made = {
    long_url: 'https://a.example/',
    title: null,
    tags: [],
    forward_query: false,
    expires_at: null,
  };
  expect(differencesBetween(null, made).map(({ to }) => to)).toEqual(['https://a.example/', 'never']);
});
