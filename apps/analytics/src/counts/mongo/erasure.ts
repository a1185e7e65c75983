import { ObjectId, type AnyBulkWriteOperation, type ClientSession } from 'mongodb';
import { accountKeyOf, emptyTallyFor, idOf } from '../roll-ups';
import { isEmptyTally, parseTally, serializeTally, subtractTally, type Tally } from '../tally';
import {
  DOCUMENTS_PER_CALL,
  inChunks,
  keyOf,
  NOT_EMPTIED,
  withKeys,
  type ClickCollections,
  type TallyDocument,
} from './collections';
import { readSettled } from './settled';

function overwrite({ _id, subject }: TallyDocument, tally: Tally): AnyBulkWriteOperation<TallyDocument> {
  const emptiedAt = isEmptyTally(tally) ? new Date() : undefined;
  const $set = { ...serializeTally(tally), revision: new ObjectId(), emptiedAt };
  return { updateOne: { filter: { _id, subject }, update: { $set } } };
}

/** Empties link tallies and takes them out of their accounts', all or nothing. Returns the ids that must wait. */
async function takeOut(
  collections: ClickCollections,
  listed: TallyDocument[],
  session: ClientSession,
): Promise<string[]> {
  const { tallies } = collections;
  const links = await tallies.find(withKeys(listed), { session }).toArray();
  const isSettled = await readSettled(
    collections,
    links.flatMap(({ marks }) => marks),
  );
  // A batch under way may not have reached the account yet. Its consumer sweeps again when it is done.
  const busy = links.filter(({ marks }) => !marks.every(isSettled));
  const quiet = links.filter((link) => !busy.includes(link));

  const accountKeys = quiet.flatMap((link) => accountKeyOf(keyOf(link)) ?? []);
  const accounts = await tallies.find(withKeys(accountKeys), { session }).toArray();
  const remaining = new Map(
    accounts.map((account) => [account._id, { account, tally: parseTally(account) }]),
  );
  for (const link of quiet) {
    const accountKey = accountKeyOf(keyOf(link));
    const sum = accountKey && remaining.get(idOf(accountKey))?.tally;
    if (sum) subtractTally(sum, parseTally(link));
  }

  const writes = [
    ...quiet.map((link) => overwrite(link, emptyTallyFor(keyOf(link)))),
    ...[...remaining.values()].map(({ account, tally }) => overwrite(account, tally)),
  ];
  if (writes.length > 0) await tallies.bulkWrite(writes, { session, ordered: false });
  return busy.map(({ _id }) => _id);
}

async function sweep(collections: ClickCollections, linkIds: string[]): Promise<void> {
  const { mongo, tallies } = collections;
  const passedOver: string[] = [];
  for (;;) {
    const filter = { subject: { $in: linkIds }, _id: { $nin: passedOver }, ...NOT_EMPTIED };
    const page = await mongo.guard(() =>
      tallies.find(filter, { limit: DOCUMENTS_PER_CALL, hint: { subject: 'hashed' } }).toArray(),
    );
    if (page.length === 0) return;
    const busy = await mongo.guard((throwIfLate) =>
      mongo.db.client.withSession((session) =>
        session.withTransaction(() => {
          throwIfLate();
          return takeOut(collections, page, session);
        }),
      ),
    );
    passedOver.push(...busy);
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
      updateOne: {
        filter: { _id },
        update: { $currentDate: { writeTs: { $type: 'timestamp' as const } } },
        upsert: true,
      },
    }));
    await mongo.guard(() => erased.bulkWrite(tombstones, { ordered: false }));
    await sweep(collections, chunk);
  }
}
