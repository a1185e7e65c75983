import fc from 'fast-check';
import { codeCount, createPermutation } from './permutation';

const keys = fc.uint8Array({ minLength: 32, maxLength: 32 });
const someKey = new Uint8Array(32).fill(7);

test.each([6, 8, 16])('different numbers get different codes of %i characters', (length) => {
  const numbers = fc.uniqueArray(fc.integer({ min: 0, max: codeCount(length) - 1 }), { minLength: 2 });
  const property = fc.property(keys, numbers, (key, numbers) => {
    const codes = numbers.map(createPermutation(key, length));
    expect(new Set(codes).size).toBe(numbers.length);
    expect(numbers.map(createPermutation(key, length))).toEqual(codes);
    for (const code of codes) expect(code).toMatch(new RegExp(`^[0-9A-Za-z]{${length}}$`));
  });
  fc.assert(property, { seed: 1, numRuns: 50 });
});

test('covers a small code space exactly', () => {
  const codeFor = createPermutation(someKey, 2);
  expect(new Set(Array.from({ length: codeCount(2) }, (_, number) => codeFor(number))).size).toBe(62 ** 2);
});

test('consecutive numbers use the whole alphabet in every place', () => {
  const codeFor = createPermutation(someKey, 16);
  const codes = Array.from({ length: 1000 }, (_, number) => codeFor(number));
  for (let place = 0; place < 16; place++) expect(new Set(codes.map((code) => code[place])).size).toBe(62);
});
