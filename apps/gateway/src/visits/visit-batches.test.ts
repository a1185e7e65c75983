import { UnavailableError } from '@shorthop/platform';
import {
  createVisitBatches,
  GIVE_UP_MS,
  GIVE_UP_ON_PASSWORD_MS,
  MAX_RETRYING,
  MAX_WAITING,
  FULL_BATCH,
} from './visit-batches';

const nextTurn = () => new Promise(setImmediate);

function setUp(answer) {
  const time = { now: 0 };
  jest.spyOn(performance, 'now').mockImplementation(() => time.now);
  const calls = [];
  const redirect = {
    async resolve({ visits, deadlineAt }) {
      calls.push(visits.map(({ code }) => code));
      return Promise.all(
        visits.map(async ({ code }) => ({ kind: await answer(code, calls.length, deadlineAt) })),
      );
    },
  };
  const batches = createVisitBatches(redirect, () => time.now);
  const ask = (code, fields) =>
    new Promise((done) => batches.add({ code, ...fields }, ({ kind }) => done(kind)));
  return { time, calls, ask, batches };
}

test('sends the visits of one turn in one call', async () => {
  const { ask, calls } = setUp((code) => code);
  expect(await Promise.all(['found', 'unknown', 'expired'].map(ask))).toEqual([
    'found',
    'unknown',
    'expired',
  ]);
  expect(calls).toHaveLength(1);
});

test('gathers visits of several turns while a call is out, without waiting for it to end', async () => {
  jest.useFakeTimers({ doNotFake: ['setImmediate', 'nextTick'] });
  const { ask, calls } = setUp((code) => (code === 'stuck' ? new Promise(() => undefined) : 'found'));
  const answers = [];
  for (const code of ['stuck', 'second', 'third']) {
    answers.push(ask(code));
    await nextTurn();
  }
  jest.runOnlyPendingTimers();
  jest.useRealTimers();
  expect(await Promise.all(answers.slice(1))).toEqual(['found', 'found']);
  expect(calls).toEqual([['stuck'], ['second', 'third']]);
});

test('sends two batches as soon as each is worth a call, and gathers the rest', async () => {
  const { ask, calls } = setUp(() => 'found');
  await Promise.all(Array.from({ length: 5 * FULL_BATCH }, ask));
  expect(calls.map(({ length }) => length / FULL_BATCH)).toEqual([1, 1, 3]);
});

test('asks again for the pending visits alone', async () => {
  const { ask, calls } = setUp((code, call) => (code === 'slow' && call < 3 ? 'pending' : 'found'));
  expect(await Promise.all(['quick', 'slow'].map(ask))).toEqual(['found', 'found']);
  expect(calls).toEqual([['quick', 'slow'], ['slow'], ['slow']]);
});

test('gives up on a visit that stays pending', async () => {
  const { ask, time } = setUp(() => {
    time.now += 600;
    return 'pending';
  });
  expect(await ask('slow')).toBe('unavailable');
  expect(time.now).toBe(GIVE_UP_MS);
});

test('asks again for a visit with a password apart from the others, and for longer', async () => {
  const { ask, time, calls } = setUp((code, call) => {
    if (code === 'plain') return call === 1 ? 'pending' : 'found';
    time.now += 1000;
    return 'pending';
  });
  const answers = await Promise.all([ask('plain'), ask('guarded', { password: 'sesame' })]);
  expect(answers).toEqual(['found', 'unavailable']);
  expect(calls.slice(0, 3)).toEqual([['plain', 'guarded'], ['plain'], ['guarded']]);
  expect(time.now).toBe(GIVE_UP_ON_PASSWORD_MS);
});

test('is answered by a service whose clock is ahead', async () => {
  const { ask } = setUp((_code, _call, deadlineAt) => (deadlineAt < 5000 ? 'late' : 'found'));
  expect(await ask('a')).toBe('found');
});

test('answers unavailable when the call fails', async () => {
  const { ask } = setUp(() => Promise.reject(new UnavailableError('redirect')));
  expect(await ask('a')).toBe('unavailable');
});

test('sheds visits past its bound, and recovers', async () => {
  let thaw;
  const frozen = new Promise((resolve) => (thaw = resolve));
  const { ask, batches } = setUp(() => frozen);
  const admitted = Array.from({ length: MAX_WAITING }, () => ask('a'));
  expect(await ask('a')).toBe('unavailable');
  thaw('found');
  await batches.drain();
  expect(new Set(await Promise.all(admitted))).toEqual(new Set(['found']));
  expect(await ask('a')).toBe('found');
});

test('slow visits leave room for quick ones', async () => {
  let thaw;
  const frozen = new Promise((resolve) => (thaw = resolve));
  const seen = new Set();
  const { ask } = setUp((code) => {
    if (code === 'quick') return 'found';
    return seen.has(code) ? frozen : seen.add(code) && 'pending';
  });
  const slow = Array.from({ length: MAX_WAITING }, (_, index) => ask(`slow${index}`));
  await nextTurn();
  expect(await ask('quick')).toBe('found');
  thaw('found');
  const served = (await Promise.all(slow)).filter((kind) => kind === 'found');
  expect(served.length).toBeLessThanOrEqual(MAX_RETRYING);
  expect(served.length).toBeGreaterThan(MAX_RETRYING / 2);
});
