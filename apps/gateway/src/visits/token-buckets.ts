import { randomInt } from 'node:crypto';
import { MINUTE_MS } from '@shorthop/platform';

export interface BucketSize {
  perMinute: number;
  capacity: number;
}

export type TokenBuckets = ReturnType<typeof createTokenBuckets>;

const SLOTS_A_ROW = 4;

function hashOf(key: string, seed: number): number {
  let hash = seed;
  for (let index = 0; index < key.length; index += 1) {
    hash = Math.imul(hash ^ key.charCodeAt(index), 0x9e3779b1);
    hash ^= hash >>> 15;
  }
  return hash;
}

/**
 * A table of fixed size, so that no number of keys can grow it. A bucket is just the time at which it will be full
 * again. A new key takes the place of the fullest bucket in its row: a flood of new addresses pushes out those with
 * the least to remember, and never frees one that is being limited.
 */
export function createTokenBuckets({ perMinute, capacity }: BucketSize, rows = 1 << 16) {
  const tokenMs = MINUTE_MS / perMinute;
  const fingerprints = new Int32Array(rows * SLOTS_A_ROW);
  const fullAt = new Float64Array(rows * SLOTS_A_ROW);
  const [rowSeed, fingerprintSeed] = [randomInt(2 ** 31), randomInt(2 ** 31)];

  function slotOf(key: string): number {
    const first = ((hashOf(key, rowSeed) >>> 0) % rows) * SLOTS_A_ROW;
    const fingerprint = hashOf(key, fingerprintSeed);
    let fullest = first;
    for (let slot = first; slot < first + SLOTS_A_ROW; slot += 1) {
      if (fingerprints[slot] === fingerprint) return slot;
      if ((fullAt[slot] ?? 0) < (fullAt[fullest] ?? 0)) fullest = slot;
    }
    fingerprints[fullest] = fingerprint;
    fullAt[fullest] = 0;
    return fullest;
  }

  function waitAt(slot: number, now: number): number {
    // Whole milliseconds, or rounding in the sum of fractional ones could cost a bucket its last token.
    return Math.max(Math.floor((fullAt[slot] ?? 0) - now - (capacity - 1) * tokenMs), 0);
  }

  function chargeAt(slot: number, tokens: number, now: number): void {
    fullAt[slot] = Math.max(fullAt[slot] ?? 0, now) + tokens * tokenMs;
  }

  return {
    /** The milliseconds until the bucket holds a token; 0 if it does now. */
    waitMs: (key: string, now: number): number => waitAt(slotOf(key), now),
    /** Takes tokens whether or not the bucket holds them. */
    charge: (key: string, tokens: number, now: number): void => chargeAt(slotOf(key), tokens, now),
    /** Answers like `waitMs`, and takes the token if there is one. */
    take(key: string, now: number): number {
      const slot = slotOf(key);
      const waitMs = waitAt(slot, now);
      if (waitMs === 0) chargeAt(slot, 1, now);
      return waitMs;
    },
  };
}
