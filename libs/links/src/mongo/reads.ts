import type { Filter, FindOptions } from 'mongodb';
import { IN_TIME, type Mongo } from '@shorthop/platform/mongo';
import type { Link } from '../link';
import type { LinkId } from '../link-id';
import { LINK_FIELDS, linkOf, type LinkDocument } from './documents';
import { linksIn } from './schema';

export async function findLinks(
  mongo: Mongo,
  filter: Filter<LinkDocument>,
  options: FindOptions,
): Promise<Link[]> {
  const allOptions = { projection: LINK_FIELDS, batchSize: options.limit, ...IN_TIME, ...options };
  return (await mongo.guard(() => linksIn(mongo).find(filter, allOptions).toArray())).map(linkOf);
}

export async function getLinks(mongo: Mongo, ids: LinkId[]): Promise<(Link | null)[]> {
  if (ids.length === 0) return [];
  // One more than can be found, so that the first answer also closes the cursor.
  const found = await findLinks(mongo, { _id: { $in: ids } }, { batchSize: ids.length + 1 });
  const byId = new Map(found.map((link) => [link.id, link]));
  return ids.map((id) => byId.get(id) ?? null);
}
