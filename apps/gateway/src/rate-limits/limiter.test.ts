import { createMemoryWindowCounter, MINUTE_MS } from '@shorthop/platform';
import { createLimiter } from './limiter';

function setUp(rateLimits = { accountCreates: 5, signInFailures: 1 }) {
  const time = { now: 0 };
  const clock = () => time.now;
  const counter = createMemoryWindowCounter(clock);
  const add = jest.spyOn(counter, 'add');
  return { time, add, limiter: createLimiter({ rateLimits, counter, secret: 'a secret', clock }) };
}

it('refuses until the window ends, and says when that is', async () => {
  const { time, limiter } = setUp();
  await limiter.take('accountCreates', 'a', 5);
  time.now = 20_500;
  await expect(limiter.take('accountCreates', 'a')).rejects.toMatchObject({
    code: 'rate_limited',
    extras: { retryAfterSeconds: 40 },
  });
  expect((await limiter.take('accountCreates', 'b')).total).toBe(1);
  time.now = MINUTE_MS;
  expect((await limiter.take('accountCreates', 'a')).total).toBe(1);
});

it('charges nothing for a refusal', async () => {
  const { limiter } = setUp();
  await limiter.take('accountCreates', 'a', 3);
  await expect(limiter.take('accountCreates', 'a', 3)).rejects.toThrow('Try again in 60 s');
  await expect(limiter.take('accountCreates', 'a', 6)).rejects.toThrow('Send fewer');
  expect((await limiter.take('accountCreates', 'a', 2)).total).toBe(5);
});

it('gives nothing back to a later window', async () => {
  const { time, limiter } = setUp();
  const { giveBack } = await limiter.take('accountCreates', 'a', 5);
  time.now = MINUTE_MS;
  await giveBack();
  expect((await limiter.take('accountCreates', 'a')).total).toBe(1);
});

it('shows the counter no address or email', async () => {
  const { add, limiter } = setUp();
  await limiter.take('signInFailures', '203.0.113.9 a@example.com');
  expect(add.mock.lastCall[0]).toMatch(/^signInFailures:[\w-]{22}$/);
});

it('counts nothing while limits are off', async () => {
  const { add, limiter } = setUp(null);
  await limiter.take('accountCreates', 'a', 1e6);
  expect(add).not.toHaveBeenCalled();
});
