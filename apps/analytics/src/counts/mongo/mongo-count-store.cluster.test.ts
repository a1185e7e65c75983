import { randomUUID } from 'node:crypto';
import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { useMongo } from '@shorthop/testing';
import { Collection } from 'mongodb';
import { mongoSchemas, openMongoStorage } from '../../mongo';
import { countStoreContract } from '../count-store.contract';
import { datasetContract } from '../dataset.contract';
import { ALWAYS, dumpOf, MIDNIGHT, newLink, newProducer } from '../sample-clicks.contract';

const freshMongo = useMongo(mongoSchemas);
let mongo, storage;

beforeAll(async () => {
  mongo = await freshMongo();
  storage = openMongoStorage(mongo);
});

describe('counts', () => countStoreContract(() => storage, 12));
describe('dataset', () => datasetContract(async () => openMongoStorage(await freshMongo())));

/** Starts counting, and freezes before the given call to the database. Null if it finishes first. */
function freezeBefore(callNumber, batches) {
  let calls = 0;
  return new Promise((resolve, reject) => {
    const guard = async (call) => {
      if (++calls === callNumber) await new Promise((thaw) => resolve({ wake: () => (thaw(), counting) }));
      return mongo.guard(call);
    };
    const counting = openMongoStorage({ ...mongo, guard }).stores.counts.count(batches);
    counting.then(() => resolve(null), reject);
  });
}

/** Runs `meanwhile` once for each point at which a consumer can stop, with two links that have had one click. */
async function atEveryCall(meanwhile) {
  for (let callNumber = 1; ; callNumber++) {
    const [owner, links, produce] = [randomUUID(), [newLink(), newLink()], newProducer()];
    const batches = [0, 0, 1, 1].map((quarter) =>
      produce(
        MIDNIGHT + quarter,
        links.map((link) => ({ link, owner })),
      ),
    );
    await storage.stores.counts.count(batches.slice(0, 1));
    const frozen = await freezeBefore(callNumber, batches.slice(1, 3));
    if (!frozen) return expect(callNumber).toBeGreaterThan(10);
    await meanwhile({ owner, links, batches, frozen });
  }
}

async function expectClicks({ owner, links }, expected) {
  const { counts } = storage.stores;
  expect(await counts.totals(links)).toEqual(expected);
  for (const range of [ALWAYS, { from: MIDNIGHT, to: MIDNIGHT + 2 }]) {
    for (const [n, link] of links.entries())
      expect((await counts.linkTally(link, range)).clicks).toBe(expected[n]);
    expect((await counts.accountTally(owner, range, 1)).tally.clicks).toBe(expected[0] + expected[1]);
  }
}

test('another consumer takes over from one that stopped anywhere, and nothing changes when that one wakes', () =>
  atEveryCall(async (scene) => {
    for (const batch of scene.batches) await storage.stores.counts.count([batch]);
    await expectClicks(scene, [4, 4]);
    await scene.frozen.wake();
    await expectClicks(scene, [4, 4]);
  }));

test('batches that the stopped consumer had merged count once in a larger merge', () =>
  atEveryCall(async (scene) => {
    await storage.stores.counts.count(scene.batches);
    await scene.frozen.wake();
    await expectClicks(scene, [4, 4]);
  }));

test('a link erased in the middle of a batch leaves nothing in its account', () =>
  atEveryCall(async (scene) => {
    await storage.stores.counts.erase([scene.links[0]]);
    await storage.stores.counts.count(scene.batches.slice(1));
    await expectClicks(scene, [0, 4]);
  }));

test('a link erased while a consumer is frozen stays erased when that wakes', () =>
  atEveryCall(async (scene) => {
    await storage.stores.counts.count(scene.batches.slice(1));
    await storage.stores.counts.erase([scene.links[0]]);
    await scene.frozen.wake();
    await expectClicks(scene, [0, 4]);
  }));

test('an erased link is swept by the batch that names it, though a later one was merged with that', async () => {
  const [owner, links, produce] = [randomUUID(), [newLink(), newLink()], newProducer()];
  const batches = links.map((link) => produce(MIDNIGHT, [{ link, owner }]));
  await freezeBefore(5, batches);
  await storage.stores.counts.erase([links[0]]);
  for (const batch of batches) await storage.stores.counts.count([batch]);
  await expectClicks({ owner, links }, [0, 1]);
});

test('a backup marks a batch as counted as soon as any of its counts holds it', async () => {
  const link = newLink();
  const batch = newProducer()(MIDNIGHT, [{ link }]);
  await freezeBefore(5, [batch]);
  const records = await dumpOf(storage.datasets[0]);
  expect(records).toContainEqual(expect.objectContaining({ linkId: link, clicks: 1 }));
  expect(records).toContainEqual({ kind: 'producer', producer: batch.producer, sequence: 1 });
});

test('a document does not collect the marks of producers that have come and gone', async () => {
  const link = newLink();
  for (let restart = 0; restart < 5; restart++)
    await storage.stores.counts.count([newProducer()(MIDNIGHT, [{ link }])]);
  const documents = await mongo.db.collection('click_tallies').find({ subject: link }).toArray();
  expect(documents.map(({ clicks, marks }) => [clicks, marks.length])).toEqual(Array(3).fill([5, 1]));
});

test('a restore that is cut off anywhere and run again gives every figure', async () => {
  for (let callNumber = 1; ; callNumber++) {
    const [owner, links] = [randomUUID(), [newLink(), newLink()]];
    const lists = { countries: [], referrers: [], devices: [], browsers: [], systems: [], destinations: [] };
    const count = { kind: 'count', ownerId: owner, startsAt: MIDNIGHT * QUARTER_HOUR_MS, bots: 0, ...lists };
    const pages = links.map((linkId, n) => [{ ...count, linkId, clicks: n + 2 }]);
    let calls = 0;
    const guard = (call) =>
      ++calls === callNumber ? Promise.reject(new Error('cut off')) : mongo.guard(call);
    await storage.datasets[0].load(pages[0]);
    await openMongoStorage({ ...mongo, guard })
      .datasets[0].load(pages[1])
      .catch(() => undefined);
    if (calls < callNumber) return expect(callNumber).toBeGreaterThan(10);

    for (const page of pages) await storage.datasets[0].load(page);
    await expectClicks({ owner, links }, [2, 3]);
  }
}, 180_000);

test('an incremental backup finds the changed counts through an index', async () => {
  const mark = await storage.datasets[0].mark(0);
  const find = jest.spyOn(Collection.prototype, 'find');
  await dumpOf(storage.datasets[0], mark);
  // By collection, since the connections' own format checks call `find` too, at any moment.
  const filters = new Map(
    find.mock.calls.map(([filter], n) => [find.mock.contexts[n].collectionName, filter]),
  );
  find.mockRestore();
  for (const name of ['click_tallies', 'click_erased_links']) {
    const { executionStats } = await mongo.db
      .collection(name)
      .find(filters.get(name))
      .explain('executionStats');
    expect(executionStats.totalDocsExamined).toBe(0);
  }
});
