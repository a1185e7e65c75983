import type { MongoBulkWriteError } from 'mongodb';
import pLimit from 'p-limit';
import { batchCalls } from '@shorthop/platform';
import { maxTimeMS, isDuplicateKey, type Mongo } from '@shorthop/platform/mongo';
import type { Link } from '../link';
import type { LinkReplacement, LinkStore } from '../link-store';
import { documentOf } from './documents';
import type { MongoHistory } from './history';
import { getLinks } from './reads';
import { linksIn, NEWEST_STATE } from './schema';

/** Few enough to finish well within one call's deadline. */
const INSERTS_PER_CALL = 500;
const REPLACES_AT_ONCE = 16;

/** Returns the links whose id was taken. */
export async function insertLinks(mongo: Mongo, links: Link[]): Promise<Link[]> {
  const taken: Link[] = [];
  for (let start = 0; start < links.length; start += INSERTS_PER_CALL) {
    const some = links.slice(start, start + INSERTS_PER_CALL);
    try {
      await mongo.guard(() =>
        linksIn(mongo).insertMany(
          some.map((link) => documentOf(link)),
          { ordered: false, maxTimeMS },
        ),
      );
    } catch (error) {
      if (!isDuplicateKey(error)) throw error;
      taken.push(
        ...[(error as MongoBulkWriteError).writeErrors].flat().flatMap(({ index }) => some[index] ?? []),
      );
    }
  }
  return taken;
}

export function createMongoWrites(
  mongo: Mongo,
  history: MongoHistory,
): Pick<LinkStore, 'insert' | 'replace'> {
  const collection = linksIn(mongo);

  /** Of writes that were refused, those that an earlier attempt did not make either. */
  async function lostOf(refused: Link[]): Promise<Set<Link>> {
    const stored = await getLinks(
      mongo,
      refused.map(({ id }) => id),
    );
    return new Set(refused.filter((link, index) => stored[index]?.writeId !== link.writeId));
  }

  async function archiveLastChanges(replacements: LinkReplacement[]): Promise<void> {
    // A link at its first version has no change yet.
    const ids = replacements.filter(({ link }) => link.version > 1).map(({ link }) => link.id);
    if (ids.length === 0) return;
    const filter = { _id: { $in: ids }, lastChange: { $exists: true } };
    const options = { projection: { lastChange: 1 }, ...NEWEST_STATE, maxTimeMS };
    const stored = await mongo.guard(() => collection.find(filter, options).toArray());
    await history.archive(
      stored.flatMap(({ _id, lastChange }) => (lastChange ? { linkId: _id, change: lastChange } : [])),
    );
  }

  async function swap({ link, replaces, change }: LinkReplacement): Promise<boolean> {
    const { matchedCount } = await mongo.guard(() =>
      collection.replaceOne({ _id: link.id, writeId: replaces }, documentOf(link, change), { maxTimeMS }),
    );
    return matchedCount === 1;
  }

  async function insertAll(links: Link[]): Promise<boolean[]> {
    const lost = await lostOf(await insertLinks(mongo, links));
    return links.map((link) => !lost.has(link));
  }
  // Many single inserts at once can keep each other waiting for seconds inside a busy server.
  const insertOne = batchCalls(insertAll);

  return {
    insert: (links) => (links.length > 1 ? insertAll(links) : Promise.all(links.map(insertOne))),

    async replace(replacements) {
      await archiveLastChanges(replacements);
      // One call each, because a bulk write does not say which of its filters matched.
      const queue = pLimit(REPLACES_AT_ONCE);
      const swapped = await queue.map(replacements, swap).finally(queue.clearQueue);
      const links = replacements.map(({ link }) => link);
      const lost = await lostOf(links.filter((_, index) => !swapped[index]));
      await history.erase(
        links.filter((link) => link.purgedAt !== null && !lost.has(link)).map(({ id }) => id),
      );
      return links.map((link) => !lost.has(link));
    },
  };
}
