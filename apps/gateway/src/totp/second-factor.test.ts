import { randomUUID } from 'node:crypto';
import { DAY_MS, MINUTE_MS } from '@shorthop/platform';
import { TOTP } from 'otpauth';
import { createAccounts } from '../accounts/accounts';
import { useTemporaryStorage } from '../storage/temporary-storage';
import { recoveryHashOf, stepOf } from './codes';
import { createSecondFactor } from './second-factor';

// The SHA-1 secret of RFC 6238's test vectors.
const secret = 'GEZDGNBVGY3TQOJQGEZDGNBVGY3TQOJQ';
const { stores } = useTemporaryStorage()();
let now, account;
const accounts = createAccounts(stores.accounts, () => now);
const codeAt = (timestamp) => new TOTP({ secret }).generate({ timestamp });

/** Each attempt has its own instance, as on another gateway. */
const attempt = (code) =>
  createSecondFactor(accounts, () => now)(account, code).then(
    () => 'accepted',
    (problem) => problem.extras.retryAfterSeconds ?? problem.code,
  );

beforeEach(async () => {
  now = Date.UTC(2030, 0, 1);
  const { id } = await accounts.create({ firstname: '', lastname: '', email: randomUUID(), password: null });
  const totp = {
    secret,
    lastStep: 0,
    recoveryHashes: [recoveryHashOf('abcd-efgh')],
    failures: 0,
    lastFailureAt: 0,
  };
  account = await accounts.change(id, () => ({ totp }));
});

it.each(['081804', ' 081 804\n', '０８１８０４'])("reads %j as RFC 6238's code", (typed) => {
  expect(stepOf(typed, secret, 1_111_111_109_000)).toBe(0x23523ec);
});

it('takes the codes of the neighbouring steps, each once, and no others', async () => {
  const outcomes = [];
  for (const step of [-2, 2, -1, -1, 0, 1, 0]) outcomes.push(await attempt(codeAt(now + step * 30_000)));
  expect(outcomes.map((outcome) => outcome === 'accepted')).toEqual([
    false,
    false,
    true,
    false,
    true,
    true,
    false,
  ]);
});

it('judges ten of many guesses at once, then one for each doubling wait, up to a day', async () => {
  const outcomes = await Promise.all(Array.from({ length: 30 }, () => attempt('wrong')));
  expect(outcomes.filter((outcome) => outcome === 'invalid_credentials')).toHaveLength(10);
  const waits = [];
  for (let round = 0; round < 13; round++) {
    waits.push((await attempt(codeAt(now))) / 60);
    now += waits.at(-1) * MINUTE_MS;
    expect(await attempt('wrong')).toBe('invalid_credentials');
  }
  expect(waits).toEqual([1, 2, 4, 8, 16, 32, 64, 128, 256, 512, 1024, 1440, 1440]);
  now += DAY_MS;
  expect(await attempt(codeAt(now))).toBe('accepted');
});

it('takes a recovery code once, also during a wait, which it ends', async () => {
  for (let guess = 0; guess < 10; guess++) await attempt('wrong');
  expect(await attempt('ABCD EFGH')).toBe('accepted');
  expect(await attempt('abcd-efgh')).toBe('invalid_credentials');
  expect(await attempt(codeAt(now))).toBe('accepted');
});
