import { queryOf, selectionIn, withSelection } from './selection';

const read = (search) => selectionIn(new URLSearchParams(search));

test.each([
  '',
  'range=year',
  'from=2030-01-01&through=&city=S%C3%A3o+Paulo',
  'domain=go.example&range=7d&country=DE&country=FR&referrer=Hacker+News',
])('the address "%s" is written as it was read', (search) => {
  expect(withSelection(new URLSearchParams(search), read(search)).toString()).toBe(search);
});

test('what an address gets wrong is left out', () => {
  expect(read('range=constructor&country=&device=phone&device=phone&colour=red')).toEqual({
    range: '30d',
    filters: [{ name: 'device', value: 'phone' }],
  });
});

test('a group of referrers goes to the API as its hosts', () => {
  expect(queryOf(read('referrer=Gmail&referrer=news.example&city=Gmail'))).toMatchObject({
    referrer: ['mail.google.com', 'com.google.android.gm', 'news.example'],
    city: ['Gmail'],
  });
});
