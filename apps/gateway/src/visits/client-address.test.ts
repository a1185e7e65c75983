import { parseAddress } from '@shorthop/clicks';
import { addressKey, createClientAddresses } from './client-address';

function addressOf(trusted, remoteAddress, forwarded) {
  const request = { socket: { remoteAddress }, headers: { 'x-forwarded-for': forwarded } };
  return createClientAddresses(trusted).addressOf(request).text;
}

const proxies = ['loopback', '10.0.0.0/8'];

test.each([
  ['a stranger who claims another address', '198.51.100.7', '203.0.113.1', '198.51.100.7'],
  ['a proxy that says nothing', '127.0.0.1', undefined, '127.0.0.1'],
  ['one proxy', '127.0.0.1', '203.0.113.1', '203.0.113.1'],
  ['a proxy on a dual-stack socket', '::ffff:10.1.1.1', '203.0.113.1', '203.0.113.1'],
  ['two proxies', '::1', '203.0.113.1, 10.2.2.2', '203.0.113.1'],
  ['a forged start of the list', '127.0.0.1', '192.0.2.9, 203.0.113.1,10.2.2.2', '203.0.113.1'],
  ['a visitor inside the trusted range', '127.0.0.1', '10.3.3.3, 10.2.2.2', '10.3.3.3'],
  ['a port', '127.0.0.1', '203.0.113.1:4711', '203.0.113.1'],
  ['IPv6 with a port', '127.0.0.1', '[2001:DB8::1]:4711', '2001:DB8::1'],
  ['a mapped address', '127.0.0.1', '::ffff:203.0.113.1', '203.0.113.1'],
  ['a zone', 'fe80::1%eth0', undefined, 'fe80::1'],
  ['something that is no address', '127.0.0.1', '203.0.113.1, unknown', '127.0.0.1'],
  ['empty entries', '127.0.0.1', ',10.2.2.2', '10.2.2.2'],
])('finds the visitor with %s', (_, peer, forwarded, expected) => {
  expect(addressOf(proxies, peer, forwarded)).toBe(expected);
});

test('believes nobody when no proxy is trusted', () => {
  expect(addressOf([], '127.0.0.1', '203.0.113.1')).toBe('127.0.0.1');
});

test('counts an IPv6 /64 as one address', () => {
  const keyOf = (text) => addressKey(parseAddress(text));
  expect(keyOf('2001:db8:0:1::1')).toBe(keyOf('2001:0DB8::1:ffff:0:0:2'));
  expect(keyOf('2001:db8:0:1::1')).not.toBe(keyOf('2001:db8:0:2::1'));
  expect(keyOf('203.0.113.1')).not.toBe(keyOf('203.0.113.2'));
});
