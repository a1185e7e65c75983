import { DAY_MS, guardClock } from '@shorthop/platform';
import { dropOldClicks } from './retention';

async function cutoffsUnder(record) {
  const guard = guardClock({ readClock: async () => record, writeClock: async () => undefined });
  await new Promise(setImmediate);
  const dropBefore = jest.fn(async () => undefined);
  await dropOldClicks({ dropBefore }, 30, () => Date.parse('2030-03-31T23:59Z')).stop();
  await guard.stop();
  return dropBefore.mock.calls.flat();
}

test('whole UTC days are dropped, and none of a click that is younger than the setting', async () => {
  expect(await cutoffsUnder({ seenAt: Date.now(), pauseLeftMs: 0 })).toEqual([Date.parse('2030-03-01')]);
});

test('nothing is dropped after the clock has jumped', async () => {
  expect(await cutoffsUnder({ seenAt: Date.now() - 400 * DAY_MS, pauseLeftMs: 0 })).toEqual([]);
});
