import { isDeepStrictEqual } from 'node:util';
import type { Filter, FindOptions } from 'mongodb';
import { MINUTE_MS } from '@shorthop/platform';
import { maxTimeMS, type Mongo } from '@shorthop/platform/mongo';
import type { Link } from '../link';
import type { LinkId } from '../link-id';
import { LINK_FIELDS, linkOf, type LinkDocument } from './documents';
import { linksIn, NEWEST_STATE } from './schema';

/** Far longer than a write takes to reach a majority, or a primary to find that it has none. */
const UNDOABLE_FOR_MS = MINUTE_MS;

const mayBeUndone = ({ writtenAt }: LinkDocument): boolean => writtenAt > Date.now() - UNDOABLE_FOR_MS;

/**
 * Shows every acknowledged write, and none that an election could still undo. No read concern does both
 * (SERVER-53813), so a recent state is checked against the committed one.
 */
export async function findLinks(
  mongo: Mongo,
  filter: Filter<LinkDocument>,
  options: FindOptions,
): Promise<Link[]> {
  const allOptions = { projection: LINK_FIELDS, batchSize: options.limit, maxTimeMS, ...options };
  const documents = await mongo.guard(() =>
    mongo.db.client.withSession({ causalConsistency: true }, async (session) => {
      const read = (how: FindOptions): Promise<LinkDocument[]> =>
        linksIn(mongo)
          .find(filter, { ...allOptions, ...how })
          .toArray();
      const newest = await read({ ...NEWEST_STATE, session });
      if (!newest.some(mayBeUndone) || isDeepStrictEqual(await read({}), newest)) return newest;
      // In the session, a majority read waits until all that the first read saw is committed.
      return read({ session });
    }),
  );
  return documents.map(linkOf);
}

export async function getLinks(mongo: Mongo, ids: LinkId[]): Promise<(Link | null)[]> {
  if (ids.length === 0) return [];
  // One more than can be found, so that the first answer also closes the cursor.
  const found = await findLinks(mongo, { _id: { $in: ids } }, { batchSize: ids.length + 1 });
  const byId = new Map(found.map((link) => [link.id, link]));
  return ids.map((id) => byId.get(id) ?? null);
}
