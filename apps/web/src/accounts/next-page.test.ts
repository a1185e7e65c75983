import { nextPage } from './next-page';

test.each(['/', '/app/links/menu?domain=go.example'])('returns to %s', (page) => {
  expect(nextPage(page)).toBe(page);
});

test.each([null, 'https://example.com/app/', '//example.com', '/\\example.com', '/menu'])(
  'ignores %s',
  (page) => {
    expect(nextPage(page)).toBe('/app/links');
  },
);
