import { isDeepStrictEqual } from 'node:util';
import { BSON, type Document, type Filter, type FindCursor, type FindOptions } from 'mongodb';
import { MINUTE_MS } from '@shorthop/platform';
import { maxTimeMS, type Mongo } from '@shorthop/platform/mongo';
import type { Link } from '../link';
import type { LinkId } from '../link-id';
import { startPage, type Page } from '../paging';
import { IS_LINK, linkOf, WITHOUT_EVENT, type LinkDocument } from './documents';
import { linksIn, NEWEST_STATE } from './schema';

/** Far longer than a write takes to reach a majority, or a primary to find that it has none. */
const UNDOABLE_FOR_MS = MINUTE_MS;

const mayBeUndone = ({ writtenAt }: LinkDocument): boolean => writtenAt > Date.now() - UNDOABLE_FOR_MS;

/** Takes documents until a page is full. The server sends at most 16 MB at a time. */
export async function takePage<Found extends Document>(
  cursor: FindCursor<Found>,
  limit: number,
): Promise<Page<Found>> {
  const { page, add } = startPage<Found>(limit);
  for await (const document of cursor.limit(limit + 1).batchSize(limit + 2))
    if (!add(document, BSON.calculateObjectSize(document))) break;
  return page;
}

/**
 * Shows every acknowledged write, and none that an election could still undo. No read concern does both
 * (SERVER-53813), so a recent state is checked against the committed one.
 */
function readSettled(
  mongo: Mongo,
  read: (options: FindOptions) => Promise<Page<LinkDocument>>,
): Promise<Page<LinkDocument>> {
  return mongo.guard(() =>
    mongo.db.client.withSession({ causalConsistency: true }, async (session) => {
      const newest = await read({ ...NEWEST_STATE, session });
      if (!newest.items.some(mayBeUndone) || isDeepStrictEqual(await read({}), newest)) return newest;
      // In the session, a majority read waits until all that the first read saw is committed.
      return read({ session });
    }),
  );
}

export function findPage(
  mongo: Mongo,
  filter: Filter<LinkDocument>,
  { limit, ...options }: FindOptions & { limit: number },
): Promise<Page<LinkDocument>> {
  return readSettled(mongo, (how) =>
    takePage(
      linksIn(mongo).find(filter, { projection: WITHOUT_EVENT, maxTimeMS, ...options, ...how }),
      limit,
    ),
  );
}

/** The links that exist among `ids`. A projection must keep `writtenAt`. */
export async function getDocuments(
  mongo: Mongo,
  ids: LinkId[],
  projection: Document,
): Promise<Map<LinkId, LinkDocument>> {
  if (ids.length === 0) return new Map();
  // A batch of one more than can be found, so that the first answer also closes the cursor.
  const options = { projection, batchSize: ids.length + 1, maxTimeMS };
  const { items } = await readSettled(mongo, async (how) => ({
    items: await linksIn(mongo)
      .find({ _id: { $in: ids }, ...IS_LINK }, { ...options, ...how })
      .toArray(),
    hasMore: false,
  }));
  return new Map(items.map((document) => [document._id, document]));
}

export async function getLinks(mongo: Mongo, ids: LinkId[], leftOut?: Document): Promise<(Link | null)[]> {
  const found = await getDocuments(mongo, ids, { ...WITHOUT_EVENT, ...leftOut });
  return ids.map((id) => {
    const document = found.get(id);
    return document ? linkOf(document) : null;
  });
}
