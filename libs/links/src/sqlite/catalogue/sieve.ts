// A Bloom filter of every run of one, two and three characters in a text. It is stored: a change needs a migration.

const { imul } = Math;

const BYTES = 768;
// SQL reads a byte as a character, which only works for ASCII.
const BITS_PER_BYTE = 7;
const LONGEST_RUN = 3;
const MAX_PROBES = 16;

function bitFor(run: number): number {
  const mixed = imul(run ^ (run >>> 15), 0x9e3779b1);
  return ((mixed >>> 16) * BYTES * BITS_PER_BYTE) >>> 16;
}

const extend = (run: number, text: string, index: number): number =>
  (imul(run, 65599) + text.charCodeAt(index)) | 0;

function setBit(sieve: Buffer, bit: number): void {
  sieve[bit % BYTES] = (sieve[bit % BYTES] ?? 0) | (1 << (bit / BYTES));
}

export function addToSieve(text: string, sieve: Buffer = Buffer.alloc(BYTES)): Buffer {
  for (let start = 0; start < text.length; start++) {
    const end = start + LONGEST_RUN;
    for (let index = start, run = 0; index < end && index < text.length; index++) {
      run = extend(run, text, index);
      setBit(sieve, bitFor(run));
    }
  }
  return sieve;
}

/** Long runs first, as the rarest, and from the needle's end, since URLs differ least at their start. */
function bitsOf(needle: string): number[] {
  const bits: number[] = [];
  for (let length = LONGEST_RUN; length > 0; length--) {
    for (let start = needle.length - length; start >= 0 && bits.length < MAX_PROBES; start--) {
      let run = 0;
      for (let index = start; index < start + length; index++) run = extend(run, needle, index);
      bits.push(bitFor(run));
    }
  }
  return bits;
}

/** SQL conditions that hold for every `sieve` whose text has the needle, and for few others. */
export function sieveConditions(needle: string): string[] {
  return bitsOf(needle).map(
    (bit) => `unicode(substr(sieve, ${(bit % BYTES) + 1}, 1)) & ${1 << (bit / BYTES)}`,
  );
}
