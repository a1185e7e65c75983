import fc from 'fast-check';
import ipaddr from 'ipaddr.js';
import { parseAddress } from './address';

test('every spelling of an address gives the bytes that ipaddr.js finds', () => {
  const group = fc.oneof(fc.constantFrom(0, 0xffff), fc.nat(0xffff));
  const spellings = fc.array(group, { minLength: 8, maxLength: 8 }).map((groups) => {
    const address = new ipaddr.IPv6(groups);
    return [address.toRFC5952String(), address.toFixedLengthString().toUpperCase()];
  });
  // ipaddr.js takes "::1.2.3.4" for a mapped address, which it is not.
  const generated = fc.oneof(fc.ipV4(), fc.ipV6()).filter((text) => !/^::[\d.]+$/.test(text));
  fc.assert(
    fc.property(spellings, generated, (texts, text) => {
      for (const one of [...texts, text])
        expect([one, parseAddress(one).bytes]).toEqual([one, ipaddr.process(one).toByteArray()]);
    }),
    { seed: 1, numRuns: 1000 },
  );
});

test.each([
  ['::ffff:133.11.0.1', '133.11.0.1'],
  ['::FFFF:850b:1', '133.11.0.1'],
  ['::', '::'],
  ['', undefined],
  ['8.8.8', undefined],
  ['1::2::3', undefined],
  ['unknown', undefined],
])('%j is read as %j', (text, expected) => {
  expect(parseAddress(text)?.text).toBe(expected);
});
