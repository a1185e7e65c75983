import { dependenciesDown } from './dependencies';
import { UnavailableError } from './errors';
import { createGuard } from './guard';

const never = () => new Promise(() => undefined);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

async function outcomeAfter(waitMs, call) {
  const outcome = call.catch((error) => error);
  await jest.advanceTimersByTimeAsync(waitMs);
  return outcome;
}

test('a missed deadline is an outage whatever `isOutage` says, and an answer is passed on', async () => {
  const guard = createGuard({ dependency: 'picky', deadlineMs: 100, isOutage: () => false });
  expect(await outcomeAfter(100, guard(never))).toBeInstanceOf(UnavailableError);
  const answer = new Error('duplicate key');
  await expect(guard(() => Promise.reject(answer))).rejects.toBe(answer);
});

test('an open breaker fails calls at once, also while one call tests a frozen server, until that is back', async () => {
  const guard = createGuard({ dependency: 'frozen', deadlineMs: 100 });
  const call = jest.fn(async () => 'answer');
  for (let failures = 0; failures < 5; failures++) await outcomeAfter(100, guard(never));
  expect(dependenciesDown()).toEqual(['frozen']);
  await expect(guard(call)).rejects.toThrow(UnavailableError);

  await jest.advanceTimersByTimeAsync(500);
  const probe = guard(never);
  await expect(guard(call)).rejects.toThrow(UnavailableError);
  expect(call).not.toHaveBeenCalled();

  await outcomeAfter(600, probe);
  expect(await guard(call)).toBe('answer');
  expect(dependenciesDown()).toEqual([]);
});
