import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { ALWAYS, batchOf, dumpOf, MIDNIGHT, plain, tidyUp } from './sample-clicks.contract';

const menu = { link: '/menu', owner: 'ada', country: 'DE', referrer: 'a.example' };
const batches = [
  batchOf('one', 1, MIDNIGHT, [
    menu,
    menu,
    { link: '/gone', owner: 'ada' },
    { link: 'b.example/x', bot: true },
  ]),
  batchOf('one', 2, MIDNIGHT, [menu, { link: '/later', owner: 'ada' }]),
  batchOf('two', 7, MIDNIGHT + 100, [menu]),
];
const count = { kind: 'count', startsAt: MIDNIGHT * QUARTER_HOUR_MS };

async function figuresOf({ counts }) {
  const { tally, topLinks } = await counts.accountTally('ada', ALWAYS, 10);
  return {
    totals: await counts.totals(['/menu', '/gone', '/later']),
    menu: plain(await counts.linkTally('/menu', ALWAYS)),
    account: { ...plain(tally), destinations: null, topLinks },
  };
}

export function datasetContract(openStorage) {
  let source, restored, wasEmpty, full, incremental;

  beforeAll(async () => {
    source = await openStorage();
    const { counts } = source.stores;
    wasEmpty = await source.datasets[0].isEmpty();
    await counts.count(batches.slice(0, 1));
    await counts.erase(['/gone']);
    await tidyUp(counts);
    full = await dumpOf(source.datasets[0]);

    const since = await source.datasets[0].mark(0);
    // These writes are made by a clock that has been set back.
    const now = Date.now;
    const setBack = jest.spyOn(Date, 'now').mockImplementation(() => now() - 300_000);
    await counts.count(batches.slice(1, 2));
    await tidyUp(counts);
    await counts.count(batches.slice(2));
    await counts.erase(['/later']);
    setBack.mockRestore();
    incremental = await dumpOf(source.datasets[0], since);

    restored = await openStorage();
    await restored.datasets[0].load(full);
    await restored.datasets[0].load(incremental);
  });

  test('a store is empty until it has counted', async () => {
    expect([wasEmpty, await source.datasets[0].isEmpty()]).toEqual([true, false]);
  });

  test('every store dumps the same records', () => {
    expect(new Set(full)).toEqual(
      new Set([
        {
          ...count,
          linkId: '/menu',
          ownerId: 'ada',
          clicks: 2,
          bots: 0,
          countries: [['DE', 2]],
          referrers: [['a.example', 2]],
          devices: [['phone', 2]],
          browsers: [['Safari', 2]],
          systems: [['iOS', 2]],
          destinations: [['default', 2]],
        },
        {
          ...count,
          linkId: 'b.example/x',
          ownerId: null,
          clicks: 0,
          bots: 1,
          countries: [],
          referrers: [],
          devices: [],
          browsers: [],
          systems: [],
          destinations: [],
        },
        { kind: 'erased', linkId: '/gone' },
        { kind: 'producer', producer: 'one', sequence: 1 },
      ]),
    );
  });

  test('an incremental dump holds what changed, in full', () => {
    expect(
      incremental.map(({ kind, linkId, producer, clicks }) => [kind, linkId ?? producer, clicks]).sort(),
    ).toEqual([
      ['count', '/menu', 1],
      ['count', '/menu', 3],
      ['erased', '/later', undefined],
      ['producer', 'one', undefined],
      ['producer', 'two', undefined],
    ]);
  });

  test('a restored chain gives the same figures and the same dump, even if a page is loaded again', async () => {
    await restored.datasets[0].load([...incremental, ...incremental]);
    const figures = await figuresOf(restored.stores);
    expect(figures.totals).toEqual([4, 0, 0]);
    expect(figures).toEqual(await figuresOf(source.stores));
    await tidyUp(source.stores.counts);
    expect(new Set(await dumpOf(restored.datasets[0]))).toEqual(new Set(await dumpOf(source.datasets[0])));
  });

  test('a restored store that meets the old topic counts only what came after the backup', async () => {
    const { counts } = restored.stores;
    await counts.count([...batches, batchOf('one', 3, MIDNIGHT, [menu, { link: '/gone', owner: 'ada' }])]);
    const { totals, account } = await figuresOf(restored.stores);
    expect([totals, account.clicks]).toEqual([[5, 0, 0], 5]);
  });
}
