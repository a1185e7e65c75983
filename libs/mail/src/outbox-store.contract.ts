import { randomUUID } from 'node:crypto';
import { DAY_MS } from '@shorthop/platform';
import type { OutboxStore, Sender } from './outbox-store';

const T0 = Date.UTC(2031, 0, 1);
const mail = { to: 'ada@example.com', subject: 'Hello', text: 'Grüße' };
const queued = (queuedAt = T0) => ({ id: randomUUID(), mail, queuedAt, expiresAt: queuedAt + DAY_MS });
const quotaOf = (limit: number) => ({ key: randomUUID(), limit });

export function describeOutboxStore(open: (sender: Sender) => OutboxStore) {
  let gateway: OutboxStore;
  let shortening: OutboxStore;

  beforeAll(() => {
    gateway = open('gateway');
    shortening = open('shortening');
  });

  afterEach(async () => {
    for (const outbox of [gateway, shortening]) {
      let left;
      while ((left = await outbox.claim(T0 + 99 * DAY_MS, T0 + 100 * DAY_MS))) await outbox.finish(left.id);
    }
  });

  it('hands mail to its own sender only, oldest first', async () => {
    const [older, newer] = [queued(T0), queued(T0 + 1)];
    await gateway.add(newer, quotaOf(1));
    await gateway.add(older, quotaOf(1));

    expect([await gateway.depth(), await shortening.depth()]).toEqual([2, 0]);
    expect(await shortening.claim(T0 + 5, T0 + 100)).toBeNull();
    expect(await gateway.claim(T0 + 5, T0 + 100)).toEqual({ ...older, attempts: 1 });
    expect(await gateway.claim(T0 + 5, T0 + 100)).toEqual({ ...newer, attempts: 1 });
  });

  it('gives a mail to one of many claimants, and to the next once the lease ends', async () => {
    await gateway.add(queued(), quotaOf(1));
    const claims = await Promise.all(Array.from({ length: 10 }, () => gateway.claim(T0, T0 + 100)));

    expect(claims.filter(Boolean)).toHaveLength(1);
    expect(await gateway.claim(T0 + 99, T0 + 200)).toBeNull();
    expect(await gateway.claim(T0 + 100, T0 + 200)).toMatchObject({ attempts: 2 });
  });

  it('delivers a mail that was queued under a clock set years ahead', async () => {
    await gateway.add({ ...queued(), queuedAt: T0 + 1e11 }, quotaOf(1));
    expect(await gateway.claim(T0, T0 + 100)).toMatchObject({ attempts: 1 });
    expect(await gateway.claim(T0, T0 + 100)).toBeNull();
  });

  it('lets only the latest attempt postpone a mail', async () => {
    const first = queued();
    await gateway.add(first, quotaOf(1));
    await gateway.claim(T0, T0 + 100);
    await gateway.claim(T0 + 100, T0 + 200);

    await gateway.postpone(first.id, 1, T0 + 101);
    expect(await gateway.claim(T0 + 150, T0 + 300)).toBeNull();
    await gateway.postpone(first.id, 2, T0 + 150);
    expect(await gateway.claim(T0 + 150, T0 + 300)).toMatchObject({ attempts: 3 });
  });

  it('never brings a finished mail back, and forgets its id when swept', async () => {
    const first = queued();
    const quota = quotaOf(1);
    await gateway.add(first, quota);
    await gateway.claim(T0, T0 + 100);
    await gateway.finish(first.id);
    await gateway.postpone(first.id, 1, T0);

    expect(await gateway.add(first, quota)).toBe(true);
    expect(await gateway.depth()).toBe(0);
    await gateway.sweep(T0 + 1);
    await gateway.add(first, quota);
    expect(await gateway.depth()).toBe(1);
  });

  it('keeps waiting mail through a sweep', async () => {
    await gateway.add(queued(), quotaOf(1));
    await gateway.sweep(T0 + 1);
    expect(await gateway.depth()).toBe(1);
  });

  it('holds racing senders to one quota', async () => {
    const quota = quotaOf(3);
    const added = await Promise.all(
      Array.from({ length: 12 }, (_, index) => (index % 2 ? gateway : shortening).add(queued(), quota)),
    );
    expect(added.filter(Boolean)).toHaveLength(3);
    expect((await gateway.depth()) + (await shortening.depth())).toBe(3);
  });

  it('counts a quota over any 24 hours, and not the mails it refused', async () => {
    const quota = quotaOf(2);
    const added = [];
    for (const after of [0, 1000, DAY_MS - 1, DAY_MS, DAY_MS + 999, DAY_MS + 1000]) {
      added.push(await gateway.add(queued(T0 + after), quota));
    }
    expect(added).toEqual([true, true, false, true, false, true]);
  });
}
