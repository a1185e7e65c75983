import fc from 'fast-check';
import { readUtm, takesUtm, UTM_NAMES, withUtm } from './utm';

test.each([
  ['example.com/p', 'mail', 'example.com/p?utm_source=mail'],
  [' https://example.com/p#top?x ', 'a b&c', 'https://example.com/p?utm_source=a%20b%26c#top?x'],
  ['/p?q=a+b&flag&t=%7e&t=%zz', 'x', '/p?q=a+b&flag&t=%7e&t=%zz&utm_source=x'],
  ['/p?a=1&utm_source=old&b=2&utm_source=older', 'new', '/p?a=1&utm_source=new&b=2'],
  ['/p?not_utm_source=1', 'x', '/p?not_utm_source=1&utm_source=x'],
  ['/p?utm_source=old#top', '', '/p#top'],
])('%s with the source "%s" is %s', (url, source, expected) => {
  expect(withUtm(url, 'utm_source', source)).toBe(expected);
});

test('a value reads back as typed, and removing it gives the very same URL', () => {
  const url = fc.webUrl({ withQueryParameters: true, withFragments: true });
  const value = fc.string({ minLength: 1, unit: 'grapheme' });
  fc.assert(
    fc.property(url, fc.constantFrom(...UTM_NAMES), value, (before, name, typed) => {
      const after = withUtm(before, name, typed);
      expect(readUtm(after, name)).toBe(typed);
      expect(new URL(after).searchParams.get(name)).toBe(typed);
      expect(withUtm(after, name, '')).toBe(before);
    }),
    { seed: 5 },
  );
});

test('only web addresses take parameters', () => {
  expect(['example.com', ' ', 'MAILTO:a@example.com', 'tel:+15550100'].filter(takesUtm)).toEqual([
    'example.com',
  ]);
});
