import { createVisitLimiter } from './visit-limiter';

const limits = {
  address: { perMinute: 1, capacity: 20, unknownCodeCost: 10 },
  account: { perMinute: 1, capacity: 2000, unknownCodeCost: 1000 },
};
const signedIn = { headers: { authorization: 'Bearer key' } };

test('an unknown code costs an account a thousand visits', async () => {
  const limiter = createVisitLimiter(
    limits,
    async () => 'ada',
    () => 1e12,
  );
  for (let tries = 0; tries < 2; tries += 1)
    limiter.chargeForUnknownCode(await limiter.admitAccount(signedIn, 'a'));
  expect(await limiter.admitAccount(signedIn, 'b')).toBeNull();
});

test('reads no store for a request without credentials, and not for ever for useless ones', async () => {
  const accountIdOf = jest.fn(async () => null);
  const limiter = createVisitLimiter(limits, accountIdOf, () => 1e12);
  await limiter.admitAccount({ headers: {} }, 'a');
  expect(accountIdOf).not.toHaveBeenCalled();
  for (let tries = 0; tries < 500; tries += 1) await limiter.admitAccount(signedIn, 'a');
  expect(accountIdOf).toHaveBeenCalledTimes(60);
});
