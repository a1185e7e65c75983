import { setImmediate as nextTurn } from 'node:timers/promises';
import { UnavailableError } from './errors';
import { repeat } from './repeat';
import { DAY_MS } from './time';

it('tries a failed run again after the shorter wait, until one succeeds', async () => {
  const step = jest
    .fn()
    .mockRejectedValueOnce(new UnavailableError('store'))
    .mockRejectedValueOnce(new UnavailableError('store'))
    .mockResolvedValue(undefined);
  const job = repeat('test', DAY_MS, step, { retryMs: 1 });
  while (step.mock.calls.length < 3) await nextTurn();

  // A job that still ran every millisecond would keep pace with this one.
  const other = jest.fn().mockResolvedValue(undefined);
  const pacer = repeat('pacer', 1, other);
  while (other.mock.calls.length < 5) await nextTurn();
  await Promise.all([job.stop(), pacer.stop()]);
  expect(step).toHaveBeenCalledTimes(3);
});
