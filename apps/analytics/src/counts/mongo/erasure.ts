import { ObjectId, type AnyBulkWriteOperation, type ClientSession } from 'mongodb';
import { accountKeyOf, idOf } from '../roll-ups';
import { isEmptyTally, parseTally, serializeTally, subtractTally, unpack } from '../tally';
import {
  DOCUMENTS_PER_CALL,
  inChunks,
  keyOf,
  withKeys,
  type ClickCollections,
  type TallyDocument,
} from './collections';
import { readSettled } from './settled';

/** Deletes link tallies and takes them out of their accounts' tallies, all or nothing. */
async function takeOut(
  collections: ClickCollections,
  listed: TallyDocument[],
  session: ClientSession,
): Promise<void> {
  const { tallies } = collections;
  const accountKeys = listed.flatMap((document) => accountKeyOf(keyOf(document)) ?? []);
  const links = await tallies.find(withKeys(listed), { session }).toArray();
  const accounts = await tallies.find(withKeys(accountKeys), { session }).toArray();
  const isSettled = await readSettled(
    collections,
    [...links, ...accounts].flatMap(({ marks }) => marks),
  );
  // A batch under way may not have reached the account yet. Its consumer sweeps again when it is done.
  const quiet = links.filter(({ marks }) => marks.every(isSettled));
  if (quiet.length === 0) return;

  const remaining = new Map(
    accounts.map((account) => [account._id, { account, tally: unpack(parseTally(account)) }]),
  );
  for (const link of quiet) {
    const accountKey = accountKeyOf(keyOf(link));
    const sum = accountKey && remaining.get(idOf(accountKey))?.tally;
    if (sum) subtractTally(sum, unpack(parseTally(link)));
  }
  const writes = [...remaining.values()].map(
    ({ account: { _id, subject, marks }, tally }): AnyBulkWriteOperation<TallyDocument> => {
      const filter = { _id, subject };
      return isEmptyTally(tally) && marks.every(isSettled)
        ? { deleteOne: { filter } }
        : { updateOne: { filter, update: { $set: { ...serializeTally(tally), revision: new ObjectId() } } } };
    },
  );
  await tallies.bulkWrite([...writes, { deleteMany: { filter: withKeys(quiet) } }], {
    session,
    ordered: false,
  });
}

async function sweep(collections: ClickCollections, linkIds: string[]): Promise<void> {
  const { mongo, tallies } = collections;
  const passed: string[] = [];
  for (;;) {
    const page = await mongo.guard(() =>
      tallies
        .find({ subject: { $in: linkIds }, _id: { $nin: passed } }, { limit: DOCUMENTS_PER_CALL })
        .toArray(),
    );
    if (page.length === 0) return;
    const isSettled = await readSettled(
      collections,
      page.flatMap(({ marks }) => marks),
    );
    passed.push(...page.filter(({ marks }) => !marks.every(isSettled)).map(({ _id }) => _id));
    await mongo.guard((deadline) =>
      mongo.db.client.withSession((session) =>
        session.withTransaction(() => {
          deadline.throwIfAborted();
          return takeOut(collections, page, session);
        }),
      ),
    );
  }
}

/** Removes whatever is counted for those of these links that have been erased. */
export async function sweepErased(collections: ClickCollections, linkIds: string[]): Promise<void> {
  const { mongo, erased } = collections;
  for (const chunk of inChunks([...new Set(linkIds)])) {
    const found = await mongo.guard(() => erased.find({ _id: { $in: chunk } }).toArray());
    if (found.length > 0)
      await sweep(
        collections,
        found.map(({ _id }) => _id),
      );
  }
}

export async function eraseLinks(collections: ClickCollections, linkIds: string[]): Promise<void> {
  const { mongo, erased } = collections;
  for (const chunk of inChunks(linkIds)) {
    const tombstones = chunk.map((_id) => ({
      updateOne: { filter: { _id }, update: { $setOnInsert: { writtenAt: Date.now() } }, upsert: true },
    }));
    await mongo.guard(() => erased.bulkWrite(tombstones, { ordered: false }));
    await sweep(collections, chunk);
  }
}
