import { Problem } from '@shorthop/contracts';
import fc from 'fast-check';
import { parseVisitPath } from './visit-path';

test.each([
  ['/menu', 'menu'],
  ['/menu/', 'menu'],
  ['/menu%20', 'menu'],
  ['/menu%C2%A0', 'menu'],
  ['/menu).', 'menu'],
  ['/menu,!/', 'menu'],
  ['/menu.', 'menu'],
  ['/v1.2', 'v1.2'],
  ['/apple', 'apple'],
  ['/api-docs', 'api-docs'],
  ['/cr%C3%A8me', 'crème'],
  [Buffer.from('/crème').toString('latin1'), 'crème'],
  ['/2031/plan', '2031/plan'],
])('%s asks for %s', (url, code) => {
  expect(parseVisitPath(url)).toEqual({ code, query: '', isPreview: false });
});

test.each(['/menu+', '/menu%2B', '/menu+.', '/menu/+', '/menu+/'])('%s is a preview', (url) => {
  expect(parseVisitPath(url)).toEqual({ code: 'menu', query: '', isPreview: true });
});

test.each([
  '/',
  '/?a=b',
  '/api',
  '/api/v1/links',
  '/app',
  '/app/',
  '/robots.txt',
  '/favicon.ico?v=2',
  '/.well-known/x',
  '*',
])('%s is not a visit', (url) => {
  expect(parseVisitPath(url)).toBeNull();
});

test('keeps the query raw, even where it is broken, and drops a fragment', () => {
  expect(parseVisitPath('/menu?q=a+b&t=100%&t=?#top')).toMatchObject({
    code: 'menu',
    query: 'q=a+b&t=100%&t=?',
  });
});

test.each(['/%', '/%zz', '/%E0%A4%A', '/%ff'])('%s is a problem', (url) => {
  expect(parseVisitPath(url)).toMatchObject({ code: 'invalid_request', extras: { field: 'path' } });
});

test('any bytes give a query that can stand in a header', () => {
  const bytes = fc.array(fc.integer({ min: 0x21, max: 0xff })).map((codes) => String.fromCharCode(...codes));
  fc.assert(
    fc.property(bytes, (text) => {
      const path = parseVisitPath(`/x?${text}`);
      expect(path).not.toBeInstanceOf(Problem);
      expect(path.query).toMatch(/^[!-~]*$/);
    }),
    { seed: 1 },
  );
});
