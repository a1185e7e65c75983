import { drawTarget, preferredLanguage, withQuery } from './destination';

test.each([
  ['en-GB,en;q=0.9,fr;q=0.1', 'en-gb'],
  ['fr;q=0.1, de-AT ; q=0.8, en;q=0.8', 'de-at'],
  ['fr;q=0', ''],
  ['fr;q=many,de;q=0.2', 'de'],
  ['', ''],
])('the most preferred of "%s" is "%s"', (header, tag) => {
  expect(preferredLanguage(header)).toBe(tag);
});

test.each([
  ['https://a.example/p?id=4#top', 'https://a.example/p?id=4&q=blue+sky#top'],
  ['https://a.example/p', 'https://a.example/p?q=blue+sky'],
  ['https://a.example/p?', 'https://a.example/p?q=blue+sky'],
  ['https://a.example/p?a=%7e&', 'https://a.example/p?a=%7e&q=blue+sky'],
  ['https://a.example/p?a=why?', 'https://a.example/p?a=why?&q=blue+sky'],
  ['https://a.example/#/route?tab=1', 'https://a.example/?q=blue+sky#/route?tab=1'],
])('forwards a query to %s', (url, expected) => {
  expect(withQuery(url, 'q=blue+sky')).toBe(expected);
  expect(withQuery(url, '')).toBe(url);
});

test('a split shares draws in proportion to the weights', () => {
  const split = [{ weight: 0.5 }, { weight: 3 }, { weight: 1.5 }];
  const drawn = Array.from({ length: 1000 }, (_, step) => drawTarget(split, (step + 0.5) / 1000));
  expect(split.map((target) => drawn.filter((one) => one === target).length)).toEqual([100, 600, 300]);
  expect(drawTarget([], 0.5)).toBeUndefined();
});
