import type { CountStore, LinkClicks } from '../count-store';
import { accountSubject, ALL_TIME, cover, idOf, type QuarterRange } from '../roll-ups';
import { addStored, emptyTally, type Tally } from '../tally';
import { BY_OWNER, readTallies, type ClickCollections } from './collections';
import { countBatches } from './count-batches';
import { eraseLinks } from './erasure';

/** Just inside the deadline of the call that asks. */
const TOP_LINKS_DEADLINE_MS = 7000;

export function createMongoCountStore(collections: ClickCollections): CountStore {
  const { mongo, tallies } = collections;

  async function sum(subject: string, range: QuarterRange): Promise<Tally> {
    const $or = cover(range).map(({ span, from, to }) => ({
      _id: { $gte: idOf({ subject, span, start: from }), $lt: idOf({ subject, span, start: to }) },
    }));
    const documents = await mongo.guard(() => tallies.find({ subject, $or }, { hint: '_id_' }).toArray());
    const tally = emptyTally();
    for (const document of documents) addStored(tally, document);
    return tally;
  }

  function topLinks(owner: string, range: QuarterRange, count: number): Promise<LinkClicks[]> {
    const $or = cover(range).map(({ span, from, to }) => ({
      owner,
      span,
      start: { $gte: from, $lt: to },
      clicks: { $gt: 0 },
    }));
    const pipeline = [
      { $match: { $or } },
      { $group: { _id: '$subject', clicks: { $sum: '$clicks' } } },
      { $sort: { clicks: -1, _id: 1 } },
      { $limit: count },
      { $project: { _id: 0, linkId: '$_id', clicks: 1 } },
    ];
    const options = { hint: BY_OWNER, maxTimeMS: TOP_LINKS_DEADLINE_MS };
    return mongo.guard(
      () => tallies.aggregate<LinkClicks>(pipeline, options).toArray(),
      TOP_LINKS_DEADLINE_MS,
    );
  }

  return {
    count: (batches) => countBatches(collections, batches),
    async totals(linkIds) {
      const keys = linkIds.map((subject) => ({ subject, span: ALL_TIME, start: 0 }));
      const stored = await readTallies(collections, keys);
      return keys.map((key) => stored.get(idOf(key))?.clicks ?? 0);
    },
    linkTally: sum,
    async accountTally(ownerId, range, topCount) {
      const [tally, top] = await Promise.all([
        sum(accountSubject(ownerId), range),
        topLinks(ownerId, range, topCount),
      ]);
      return { tally, topLinks: top };
    },
    erase: (linkIds) => eraseLinks(collections, linkIds),
    tidy: async () => false,
  };
}
