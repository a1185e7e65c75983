import { randomInt } from 'node:crypto';
import { tokenSchema } from '@shorthop/contracts';
import { deriveKey, MINUTE_MS, SECOND_MS, type Clock } from '@shorthop/platform';
import { createChallenge, verifySolution } from 'altcha-lib';
import { deriveKey as pbkdf2 } from 'altcha-lib/algorithms/pbkdf2';
import type { Challenge } from 'altcha-lib/types';
import * as z from 'zod';
import type { SolutionStore } from './solution-store';

// Half a million PBKDF2 rounds on average for the solver, and a thousand for us.
const ROUNDS_PER_TRY = 1000;
const MIN_TRIES = 250;
const MAX_TRIES = 750;
const LIFE_MS = 5 * MINUTE_MS;
const CLOCK_SKEW_MS = 10 * MINUTE_MS;

const payloadSchema = z.object({
  challenge: z.object({
    parameters: z.object({
      algorithm: z.string(),
      cost: z.number(),
      expiresAt: z.number(),
      keyLength: z.number(),
      keyPrefix: z.string(),
      keySignature: z.string(),
      nonce: z.string(),
      salt: z.string(),
    }),
    signature: z.string(),
  }),
  solution: z.object({ counter: z.number(), derivedKey: z.string() }),
});

export type Challenges = ReturnType<typeof createChallenges>;

function decode(payload: unknown): z.infer<typeof payloadSchema> | null {
  try {
    return payloadSchema.parse(JSON.parse(atob(tokenSchema.parse(payload))));
  } catch {
    return null;
  }
}

export function createChallenges(store: SolutionStore, secret: string, clock: Clock) {
  const secretFor = (purpose: string): string => deriveKey(secret, purpose).export().toString('hex');
  const keys = {
    deriveKey: pbkdf2,
    hmacSignatureSecret: secretFor('challenges'),
    hmacKeySignatureSecret: secretFor('challenge solutions'),
  };

  return {
    issue: (): Promise<Challenge> =>
      createChallenge({
        ...keys,
        algorithm: 'PBKDF2/SHA-256',
        cost: ROUNDS_PER_TRY,
        counter: randomInt(MIN_TRIES, MAX_TRIES),
        expiresAt: new Date(clock() + LIFE_MS),
      }),
    /** True once for each solved challenge that has not expired; false for anything else. */
    async redeem(payload: unknown): Promise<boolean> {
      const solved = decode(payload);
      if (!solved) return false;
      const { nonce, expiresAt } = solved.challenge.parameters;
      const endsAt = expiresAt * SECOND_MS;
      if (endsAt <= clock() || !(await verifySolution({ ...keys, ...solved })).verified) return false;
      return store.spend(nonce, endsAt + CLOCK_SKEW_MS);
    },
  };
}
