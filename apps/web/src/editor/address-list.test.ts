import { readAddressList } from './address-list';

const [a, b] = ['https://a.example/x,y', 'https://b.example/?next=https://c.example'];

test.each([
  [`${a}\r\n\r\n  ${b}  \n`, [[a], [b]]],
  [`${a} ${b}`, [[a], [b]]],
  [`${a}, ${b}`, [[a], [b]]],
  [`- ${a}\n2. ${b}`, [[a], [b]]],
  [
    `${a}\tSpring menu\nJobs\tb.example/jobs`,
    [
      [a, 'Spring menu'],
      ['b.example/jobs', 'Jobs'],
    ],
  ],
  [`Spring menu ${a}`, [[a, 'Spring menu']]],
  ['not an address', [['not an address']]],
])('%j is read', (text, expected) => {
  expect(readAddressList(text).map(({ url, title }) => (title ? [url, title] : [url]))).toEqual(expected);
});
