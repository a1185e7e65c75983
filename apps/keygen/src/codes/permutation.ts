import { FF1 } from '@noble/ciphers/ff1.js';

const ALPHABET = '0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz';
const RADIX = ALPHABET.length;

export function codeCount(length: number): number {
  return Math.min(RADIX ** length, Number.MAX_SAFE_INTEGER);
}

/** Gives each number below `codeCount(length)` a code of its own, which says nothing of the others without the key. */
export function createPermutation(key: Uint8Array, length: number): (number: number) => string {
  const cipher = FF1(RADIX, key);
  return (number) => {
    const digits = new Array<number>(length).fill(0);
    for (let rest = number, place = length - 1; rest > 0; place--) {
      digits[place] = rest % RADIX;
      rest = (rest - (rest % RADIX)) / RADIX;
    }
    return cipher
      .encrypt(digits)
      .map((digit) => ALPHABET.charAt(digit))
      .join('');
  };
}
