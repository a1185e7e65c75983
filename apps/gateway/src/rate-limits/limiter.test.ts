import { createMemoryWindowCounter, MINUTE_MS } from '@shorthop/platform';
import { createLimiter } from './limiter';

function setUp(rateLimits = { accountCreates: 5, signInFailures: 1 }) {
  const time = { now: 0 };
  jest.spyOn(performance, 'now').mockImplementation(() => time.now);
  const counter = createMemoryWindowCounter();
  const add = jest.spyOn(counter, 'add');
  return { time, add, limiter: createLimiter({ rateLimits, counter, secret: 'a secret' }) };
}

it('refuses until the window ends, and says when that is', async () => {
  const { time, limiter } = setUp();
  await limiter.charge('accountCreates', 'a', 5);
  time.now = 20_500;
  await expect(limiter.charge('accountCreates', 'a')).rejects.toMatchObject({
    code: 'rate_limited',
    extras: { retryAfterSeconds: 40 },
  });
  expect((await limiter.charge('accountCreates', 'b')).total).toBe(1);
  time.now = MINUTE_MS;
  expect((await limiter.charge('accountCreates', 'a')).total).toBe(1);
});

it('charges nothing for a refusal', async () => {
  const { limiter } = setUp();
  await limiter.charge('accountCreates', 'a', 3);
  await expect(limiter.charge('accountCreates', 'a', 3)).rejects.toThrow('Try again in 1 minute.');
  await expect(limiter.charge('accountCreates', 'a', 6)).rejects.toThrow('Send fewer');
  expect((await limiter.charge('accountCreates', 'a', 2)).total).toBe(5);
});

it('gives nothing back to a later window', async () => {
  const { time, limiter } = setUp();
  const { refund } = await limiter.charge('accountCreates', 'a', 5);
  time.now = MINUTE_MS;
  await refund();
  expect((await limiter.charge('accountCreates', 'a')).total).toBe(1);
});

it('shows the counter no address or email', async () => {
  const { add, limiter } = setUp();
  await limiter.charge('signInFailures', '203.0.113.9 a@example.com');
  expect(add.mock.lastCall[0]).toMatch(/^signInFailures:[\w-]{22}$/);
});

it('counts nothing while limits are off', async () => {
  const { add, limiter } = setUp(null);
  await limiter.charge('accountCreates', 'a', 1e6);
  expect(add).not.toHaveBeenCalled();
});
