import { countingError } from './counting';

/** A client that was served one redirect. `queued` duplicates are counted ahead of the next click. */
function clientWith({ queued = 0 } = {}) {
  const counts = { clicks: 1, bots: 0 };
  return {
    counts,
    gateways: [],
    history: { visits: [{ status: 302 }] },
    api: async (method) => ({ status: method === 'POST' ? 201 : 200, body: { code: 'probe', ...counts } }),
    async probe() {
      counts.clicks += queued;
      queued = 0;
      counts.bots++;
      return 302;
    },
  };
}

test('a duplicate that is still in the stream when the count is reached is found', async () => {
  expect(await countingError(clientWith())).toBe(0);
  expect(await countingError(clientWith({ queued: 1 }))).toBe(1);
});

test('a duplicate that comes after its test has ended fails the next one', async () => {
  const first = clientWith();
  expect(await countingError(first)).toBe(0);
  first.counts.clicks++;
  await expect(countingError(clientWith())).rejects.toThrow('1 clicks of the test before');
});
