import { QUARTER_HOUR_MS } from '@shorthop/contracts';
import { migrateMongo } from '@shorthop/platform/mongo';
import { useMongo } from '@shorthop/testing';
import { Collection, ObjectId } from 'mongodb';
import { mongoSchemas, openMongoStorage } from '../../mongo';
import { dumpOf, figuresOf, MIDNIGHT, newLink, newProducer } from '../sample-clicks.contract';
import { convertTallies } from './convert-tallies';

const freshMongo = useMongo([]);

/** A link's quarter hour as format 1 stored it. */
function tallyDocument(subject, clicks, marks = []) {
  const start = MIDNIGHT / QUARTER_HOUR_MS;
  const lists = [String(start), 'DE', 'direct', 'phone', 'Safari', 'iOS', 'default'].map((name) => [
    name,
    clicks,
  ]);
  const counts = { clicks, bots: 0, lists: JSON.stringify(lists) };
  return {
    _id: `${subject} 1 ${start}`,
    subject,
    owner: 'ada',
    span: 1,
    start,
    ...counts,
    marks,
    revision: new ObjectId(),
  };
}

test('the migration survives a kill at every write, and a replay of the topic then counts each click once', async () => {
  const mongo = await freshMongo();
  const { db } = mongo;
  const [ahead, behind, erased, produce] = [newLink(), newLink(), newLink(), newProducer()];
  const batches = [1, 2, 3, 4].map(() =>
    produce(
      MIDNIGHT,
      [ahead, behind, erased].map((link) => ({ link, owner: 'ada' })),
    ),
  );
  const { producer } = batches[0];
  const [tallies, producers] = [db.collection('click_tallies'), db.collection('click_producers')];
  await db.collection('formats').insertOne({ _id: 'clicks', version: 1, oldestUser: 1 });
  await db.collection('click_erased_links').insertOne({ _id: erased });
  await producers.insertOne({ _id: producer, sequence: 1 });
  await tallies.insertMany([
    ...[ahead, behind, erased].map((link) => tallyDocument(link, 1)),
    tallyDocument('@ada', 3),
    { ...tallyDocument(ahead, 1), _id: 'its day', span: 96 },
  ]);

  // Inserts go through `bulkWrite` too.
  const { bulkWrite } = Collection.prototype;
  let kills = 0;
  for (let isDone = false; !isDone;) {
    let writes = 0;
    const spy = jest.spyOn(Collection.prototype, 'bulkWrite').mockImplementation(async function (...write) {
      const result = await bulkWrite.apply(this, write);
      if (writes++ === kills) throw new Error('killed');
      return result;
    });
    await convertTallies(db).then(
      () => (isDone = true),
      (error) => expect([error.message, ++kills]).toEqual(['killed', kills]),
    );
    spy.mockRestore();
  }
  expect(kills).toBeGreaterThanOrEqual(4);

  // The older release goes on counting, and is locked out in the middle of the third batch.
  await producers.updateOne({ _id: producer }, { $set: { sequence: 2 } });
  for (const tally of [tallyDocument(ahead, 3, [[producer, 3]]), tallyDocument(behind, 2, [[producer, 2]])])
    await tallies.replaceOne({ _id: tally._id }, tally);
  await migrateMongo(mongo, mongoSchemas);

  const { stores, datasets } = openMongoStorage(mongo);
  expect(await stores.clicks.totals([ahead, behind, erased])).toEqual([3, 2, 0]);
  await stores.clicks.append(batches);
  expect(await stores.clicks.totals([ahead, behind, erased])).toEqual([4, 4, 0]);
  expect(await figuresOf(stores.clicks, { workspaceId: 'ada' })).toMatchObject({
    clicks: 8,
    country: { DE: 5 },
  });
  expect((await dumpOf(datasets[0])).filter(({ kind }) => kind === 'producer')).toEqual([
    { kind: 'producer', producer, sequence: 3 },
  ]);
  expect(await db.listCollections({ name: /tallies|producers|erased/ }).toArray()).toEqual([]);
});
