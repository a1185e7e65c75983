import { answerWithProblem, setCaller } from '@shorthop/http';
import { createMemoryWindowCounter, UnavailableError } from '@shorthop/platform';
import express from 'express';
import supertest from 'supertest';
import { createLimiter } from '../rate-limits/limiter';
import { serveSessions } from './session-routes';

it('does not count a sign-in during an outage as a failed one', async () => {
  const limiter = createLimiter({
    rateLimits: { signIns: 10, signInFailures: 1 },
    counter: createMemoryWindowCounter(),
    addressKeyOf: () => '192.0.2.1',
    secret: 'a secret',
  });
  const findByEmail = jest
    .fn()
    .mockRejectedValueOnce(new UnavailableError('its store'))
    .mockResolvedValue(null);
  const app = express().use((_request, response, next) => {
    setCaller(response, { kind: 'anonymous' });
    next();
  });
  serveSessions(app, { accounts: { findByEmail }, limiter });
  app.use(answerWithProblem);

  for (const status of [503, 401, 429]) {
    await supertest(app)
      .post('/api/v1/auth/sign-in')
      .send({ email: 'ada@example.com', password: 'wrong' })
      .expect(status);
  }
});
