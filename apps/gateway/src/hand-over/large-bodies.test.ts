import { IncomingMessage, ServerResponse } from 'node:http';
import { Socket } from 'node:net';
import { createLargeBodyPacer } from './large-bodies';

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

test('a flood of large bodies is mostly refused unread, and delays no other call for long', async () => {
  const pace = createLargeBodyPacer();
  const handedOver = [];
  function arrive(name, address, headers) {
    const request = Object.assign(new IncomingMessage(new Socket()), { headers });
    const response = new ServerResponse(request);
    pace(request, response, address, () => handedOver.push(name));
    return response;
  }
  const large = { 'content-length': '524000' };
  const flood = Array.from({ length: 1000 }, (_, index) => arrive('flood', `address ${index}`, large));
  arrive('small', 'other', { 'content-length': '100' });
  arrive('account', 'other', { ...large, authorization: 'Bearer key' });

  await jest.advanceTimersByTimeAsync(60);
  expect(handedOver.toSorted()).toEqual(['account', 'flood', 'flood', 'flood', 'small']);
  const refused = flood.filter(({ statusCode }) => statusCode === 503);
  expect(refused).toHaveLength(799);
  expect(refused[0].getHeader('connection')).toBe('close');
});
