import type { ApiClient } from '@shorthop/testing';
import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import type { Challenge } from 'altcha-lib/types';

/** A value for the `challenge` field of a create. */
export async function solvedChallenge(client: ApiClient): Promise<string> {
  const challenge = (await client.get('/challenge').expect(200)).body as Challenge;
  return btoa(JSON.stringify({ challenge, solution: await solveChallenge({ challenge, deriveKey }) }));
}
