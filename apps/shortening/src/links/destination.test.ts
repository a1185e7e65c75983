import { validateHeaderValue } from 'node:http';
import { createDomains } from '@shorthop/links';
import fc from 'fast-check';
import { checkDestination } from './destination';

const domains = createDomains('http://localhost:8080', ['Bücher.example']);
const check = (text) => checkDestination(text, domains);

test.each([
  ['localhost:3000/app', 'https://localhost:3000/app'],
  ['http://localhost:3000/', 'http://localhost:3000/'],
  ['example.com?next=https://a.example', 'https://example.com/?next=https://a.example'],
  ['https://example.com/a\r\nSet-Cookie: b', 'https://example.com/aSet-Cookie:%20b'],
])('%j becomes %s', (text, href) => expect(check(text)).toBe(href));

test.each([
  ['mailto:', /nothing after/],
  ['someone@example.com', /not a URL/],
  ['java\nscript:void(0)', /must start with/],
  ['http://LOCALHOST.:8080/abc', /short domain/],
  ['https://xn--bcher-kva.example:8443/abc', /short domain/],
  [`https://example.com/${'é'.repeat(1400)}`, /8192/],
])('%j is refused', (text, cause) => expect(() => check(text)).toThrow(cause));

test('8,192 characters fit', () => {
  expect(check('https://example.com/'.padEnd(8192, 'x'))).toHaveLength(8192);
});

test('whatever is accepted is fit for a Location header', () => {
  const start = fc.constantFrom(
    'https://example.com/',
    'https://example.com/?',
    'https://example.com/#',
    'mailto:a',
    'tel:1',
  );
  fc.assert(
    fc.property(start, fc.string({ unit: 'binary' }), (prefix, rest) => {
      const href = check(prefix + rest);
      expect(href).toMatch(/^[\x20-\x7e]+$/);
      expect(() => validateHeaderValue('Location', href)).not.toThrow();
    }),
    { seed: 1, numRuns: 500 },
  );
});
