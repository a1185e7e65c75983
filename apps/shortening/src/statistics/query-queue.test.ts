import { withRequester } from '@shorthop/platform';
import { createQueryQueue } from './query-queue';

test("one caller's many queries hold up no other's, and end when it leaves", async () => {
  const running = new Map();
  const queue = createQueryQueue({
    cancel: async ({ queryId }) => running.get(queryId)(new Error('cancelled')),
  });
  const endless = (queryId) => new Promise((_, reject) => running.set(queryId, reject));
  const connections = Array.from({ length: 150 }, () => new AbortController());
  const greedy = connections.map(({ signal }) =>
    withRequester({ key: 'greedy', signal }, () => queue(endless)),
  );

  expect(await withRequester({ key: 'other' }, () => queue(async () => 'answered'))).toBe('answered');
  for (const connection of connections) connection.abort();
  await Promise.allSettled(greedy);
  await expect(greedy[0]).rejects.toThrow('cancelled');
  expect(running.size).toBe(1);
});
