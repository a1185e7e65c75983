import { randomUUID } from 'node:crypto';
import fc from 'fast-check';
import {
  ALWAYS,
  batchOf,
  expectedOf,
  MIDNIGHT,
  newLink,
  newProducer,
  plain,
  tidyUp,
} from './sample-clicks.contract';
import { MAX_NAMES } from './tally';

const anyClick = fc.record({
  link: fc.nat(3),
  bot: fc.constantFrom(false, false, true),
  country: fc.constantFrom('', 'DE', 'NP'),
  referrer: fc.constantFrom('', 'a.example', '__proto__', '$b.example'),
  device: fc.constantFrom('phone', 'desktop'),
  destination: fc.constantFrom('', 'https://example.com/b'),
});
const anyQuarter = fc.oneof(fc.integer({ min: -200, max: 200 }), fc.constantFrom(-97, -96, -1, 0, 95, 96));
const anyStep = fc.oneof(
  {
    weight: 5,
    arbitrary: fc.record({
      producer: fc.nat(1),
      quarter: anyQuarter,
      clicks: fc.array(anyClick, { minLength: 1, maxLength: 6 }),
    }),
  },
  fc.record({ resendLast: fc.integer({ min: 1, max: 20 }) }),
  fc.record({ erase: fc.nat(3) }),
  fc.constant({ tidy: true }),
);

export function countStoreContract(openStorage, numRuns) {
  let counts;
  beforeAll(async () => {
    ({ counts } = (await openStorage()).stores);
  });

  test('any history of batches, resends and erasures gives the figures of the clicks that remain', async () => {
    const property = fc.asyncProperty(
      fc.array(anyStep, { minLength: 4, maxLength: 14 }),
      anyQuarter,
      anyQuarter,
      async (steps, one, another) => {
        const owner = randomUUID();
        const links = [newLink(), newLink(), newLink(), newLink()].sort();
        const producers = [newProducer(), newProducer()];
        const sent = [];
        const served = [];
        const erased = new Set();
        for (const step of steps) {
          if (step.clicks) {
            const quarter = MIDNIGHT + step.quarter;
            const clicks = step.clicks.map((click) => ({
              ...click,
              quarter,
              link: links[click.link],
              owner: click.link > 0 ? owner : '',
            }));
            served.push(...clicks);
            sent.push(producers[step.producer](quarter, clicks));
            await counts.count(sent.slice(-1));
          } else if (step.resendLast) await counts.count(sent.slice(-step.resendLast));
          else if (step.tidy) await tidyUp(counts);
          else {
            erased.add(links[step.erase]);
            await counts.erase([links[step.erase]]);
          }
        }

        const remaining = served.filter(({ link }) => !erased.has(link));
        const ofLink = (clicks, linkId) => expectedOf(clicks.filter(({ link }) => link === linkId));
        expect(await counts.totals(links)).toEqual(links.map((link) => ofLink(remaining, link).clicks));
        const some = { from: MIDNIGHT + Math.min(one, another), to: MIDNIGHT + Math.max(one, another) + 1 };
        for (const range of [some, ALWAYS]) {
          const within = remaining.filter(({ quarter }) => quarter >= range.from && quarter < range.to);
          for (const link of links)
            expect(plain(await counts.linkTally(link, range))).toEqual(ofLink(within, link));

          const owned = within.filter((click) => click.owner);
          const { tally, topLinks } = await counts.accountTally(owner, range, 2);
          expect(plain(tally)).toEqual({ ...expectedOf(owned), destinations: expect.anything() });
          const ranking = links
            .map((linkId) => ({ linkId, clicks: ofLink(owned, linkId).clicks }))
            .sort((a, b) => b.clicks - a.clicks);
          expect(topLinks).toEqual(ranking.filter(({ clicks }) => clicks > 0).slice(0, 2));
        }
      },
    );
    await fc.assert(property, { seed: 4, numRuns, endOnFailure: true });
  });

  test('a batch that comes twice in one call, or late, counts once', async () => {
    const link = newLink();
    const producer = randomUUID();
    const [first, second] = [1, 2].map((sequence) => batchOf(producer, sequence, MIDNIGHT, [{ link }]));
    await counts.count([first, first, second, first]);
    expect(await counts.totals([link])).toEqual([2]);
  });

  test('consumers that work at once, on the same links and even the same batches, count each once', async () => {
    const [owner, link, other] = [randomUUID(), newLink(), newLink()];
    const partitions = [newProducer(), newProducer()].map((produce) =>
      [0, 0, 1, 96].map((quarter) =>
        produce(MIDNIGHT + quarter, [
          { link, owner },
          { link: other, owner },
        ]),
      ),
    );
    await Promise.all(
      partitions.flatMap((batches) => [
        counts.count(batches),
        batches.reduce((before, batch) => before.then(() => counts.count([batch])), Promise.resolve()),
      ]),
    );
    expect(await counts.totals([link, newLink(), other])).toEqual([8, 0, 8]);
    expect((await counts.accountTally(owner, ALWAYS, 1)).tally.clicks).toBe(16);
    expect((await counts.accountTally(owner, { from: MIDNIGHT, to: MIDNIGHT + 1 }, 1)).tally.clicks).toBe(8);
  });

  test('referrers past the cap count as other, and erasing takes back exactly those clicks', async () => {
    const [owner, flooded, kept] = [randomUUID(), newLink(), newLink()];
    const produce = newProducer();
    const flood = Array.from({ length: 600 }, (_, n) => ({ link: flooded, owner, referrer: `${n}.example` }));
    for (const clicks of [
      [{ link: kept, owner, referrer: '0.example' }],
      flood.slice(1),
      flood.slice(0, 1),
    ]) {
      await counts.count([produce(MIDNIGHT, clicks)]);
      await tidyUp(counts);
    }

    const ranges = [ALWAYS, { from: MIDNIGHT, to: MIDNIGHT + 1 }];
    for (const range of ranges) {
      const { referrers } = plain(await counts.linkTally(flooded, range));
      expect(Object.keys(referrers)).toHaveLength(MAX_NAMES + 1);
      expect(referrers.other).toBe(600 - MAX_NAMES);
    }
    await counts.erase([flooded]);
    for (const range of ranges) {
      expect(plain((await counts.accountTally(owner, range, 1)).tally).referrers).toEqual({ '0.example': 1 });
    }
  });

  test('a batch of many links is counted and erased whole', async () => {
    const owner = randomUUID();
    const links = Array.from({ length: 600 }, newLink);
    await counts.count([
      newProducer()(
        MIDNIGHT,
        links.map((link) => ({ link, owner })),
      ),
    ]);
    await tidyUp(counts);
    expect(await counts.totals(links)).toEqual(links.map(() => 1));
    await counts.erase(links.slice(1));
    const { tally, topLinks } = await counts.accountTally(owner, ALWAYS, 10);
    expect([tally.clicks, topLinks]).toEqual([1, [{ linkId: links[0], clicks: 1 }]]);
  });

  test('nothing to do is no error', async () => {
    await counts.count([]);
    await counts.erase([]);
    expect(await counts.totals([])).toEqual([]);
  });
}
