import type { Filter } from 'mongodb';
import * as z from 'zod';
import { batchCalls } from '@shorthop/platform';
import { maxTimeMS, type Mongo } from '@shorthop/platform/mongo';
import { decodeCursor, encodeCursor, foldText, MAX_REUSABLE } from '../link-queries';
import type { LinkPage, LinkQuery, LinkStore, PageRequest } from '../link-store';
import { urlKeyOf, type LinkDocument } from './documents';
import { findLinks } from './reads';
import { linksIn, NEWEST_FIRST, NEWEST_STATE } from './schema';

type LinkFilter = Filter<LinkDocument>;

const cursorSchema = z.tuple([z.number(), z.string()]);
const PRESENT = { $exists: true };
const ABSENT = { $exists: false };

function statusFilter({ status, now }: LinkQuery): LinkFilter {
  if (status === 'any') return {};
  if (status === 'kept') return { deletedAt: ABSENT };
  if (status === 'deleted' || status === 'blocked') return { unusual: status };
  return { unusual: ABSENT, expiresAt: status === 'expired' ? { $lte: now } : { $not: { $lte: now } } };
}

function listFilter(query: LinkQuery): LinkFilter {
  const { ownerId, longUrl, tag, text } = query;
  const filter: LinkFilter = { ownerId, search: PRESENT, ...statusFilter(query) };
  if (text) filter.search = { ...PRESENT, $regex: foldText(text).replace(/[\\^$.*+?()[\]{}|]/g, '\\$&') };
  if (tag !== undefined) filter.tags = tag;
  return longUrl === undefined ? filter : { ...filter, longUrl, urlKey: urlKeyOf(ownerId, longUrl) };
}

/** Two ranges, so that each has exact index bounds however many links share a time. */
function after(cursor: string): LinkFilter[] {
  const [createdAt, id] = decodeCursor(cursor, cursorSchema);
  return [{ createdAt: { $lt: createdAt } }, { createdAt, _id: { $lt: id } }];
}

export function createMongoSearches(mongo: Mongo): Pick<LinkStore, 'list' | 'findReusable' | 'findByHosts'> {
  async function pageOf(filter: LinkFilter, { cursor, limit }: PageRequest): Promise<LinkPage> {
    const remaining =
      cursor === undefined ? filter : { $or: after(cursor).map((range) => ({ ...filter, ...range })) };
    const found = await findLinks(mongo, remaining, { sort: NEWEST_FIRST, limit: limit + 1 });
    const last = found.length > limit ? found[limit - 1] : undefined;
    return {
      links: found.slice(0, limit),
      nextCursor: last ? encodeCursor([last.createdAt, last.id]) : null,
    };
  }

  /** Most creates name a new destination, which one question to the shards settles for many of them. */
  const isKnown = batchCalls(async (urlKeys: string[]) => {
    const known = await mongo.guard(() =>
      linksIn(mongo).distinct('urlKey', { urlKey: { $in: urlKeys } }, { ...NEWEST_STATE, maxTimeMS }),
    );
    return urlKeys.map((urlKey) => known.includes(urlKey));
  });

  return {
    list: (query) => pageOf(listFilter(query), query),
    findByHosts: (hosts, page) => pageOf({ hosts: { $in: hosts } }, page),
    async findReusable(ownerId, longUrl) {
      const urlKey = urlKeyOf(ownerId, longUrl);
      if (!(await isKnown(urlKey))) return [];
      return findLinks(
        mongo,
        { urlKey, ownerId, longUrl, reusable: true, _id: { $regex: '^/' } },
        { sort: NEWEST_FIRST, limit: MAX_REUSABLE, hint: { urlKey: 1, ...NEWEST_FIRST } },
      );
    },
  };
}
