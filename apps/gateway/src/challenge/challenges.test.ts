import { MINUTE_MS } from '@shorthop/platform';
import { solveChallenge } from 'altcha-lib';
import { deriveKey } from 'altcha-lib/algorithms/pbkdf2';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { createChallenges } from './challenges';

const { stores } = useTemporaryStorage()();
const gateway = (secret, aheadMs = 0) =>
  createChallenges(stores.solutions, secret, () => Date.now() + aheadMs);
const encode = (payload) => btoa(JSON.stringify(payload));

it('takes a true solution once, on any gateway that shares the secret, until it expires', async () => {
  const challenge = await gateway('ours').issue();
  const solution = await solveChallenge({ challenge, deriveKey });
  const renamed = { ...challenge, parameters: { ...challenge.parameters, nonce: '00'.repeat(16) } };
  const guessed = { counter: solution.counter, derivedKey: challenge.parameters.keyPrefix.padEnd(64, '0') };

  expect(await gateway('theirs').redeem(encode({ challenge, solution }))).toBe(false);
  expect(await gateway('ours', 5 * MINUTE_MS).redeem(encode({ challenge, solution }))).toBe(false);
  expect(await gateway('ours').redeem(encode({ challenge: renamed, solution }))).toBe(false);
  expect(await gateway('ours').redeem(encode({ challenge, solution: guessed }))).toBe(false);
  expect(await gateway('ours').redeem(encode({ challenge, solution }))).toBe(true);
  expect(await gateway('ours').redeem(encode({ solution: { ...solution, counter: 1 }, challenge }))).toBe(
    false,
  );
});

it.each([undefined, null, 7, {}, '', 'not base64!', encode(null), encode({ challenge: {}, solution: {} })])(
  'takes %j for no solution',
  async (payload) => expect(await gateway('ours').redeem(payload)).toBe(false),
);
