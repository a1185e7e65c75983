import { DAY_MS, SECOND_MS } from '@shorthop/platform';
import type { Mongo, MongoSchema } from '@shorthop/platform/mongo';
import type { Collection, Filter, MongoServerError, ObjectId, Timestamp } from 'mongodb';
import { idOf, QUARTER, type TallyKey } from '../roll-ups';
import type { StoredTally } from '../tally';

/** The newest batch of a producer that a document holds. */
export type Mark = [producer: string, sequence: number];

export interface TallyDocument extends StoredTally, Omit<TallyKey, 'owner'> {
  _id: string;
  owner?: string;
  /** Only those that were still under way at the last write. */
  marks: Mark[];
  /** New at each write, which succeeds only on the revision that it read. */
  revision: ObjectId;
  /** The cluster time of the last write, by which incremental backups find it. */
  writeTs: Timestamp;
  /** An emptied document stays for a day, so that a frozen consumer cannot wake and insert its old counts. */
  emptiedAt?: Date;
}

/** What one page of a backup adds to links' quarter hours. */
interface RestoredPage {
  mark: Mark;
  gains: { key: TallyKey; added: StoredTally }[];
}

export interface ClickCollections {
  mongo: Mongo;
  tallies: Collection<TallyDocument>;
  /** Each producer's settled sequence: every document holds its batches up to there. */
  producers: Collection<{ _id: string; sequence: number }>;
  erased: Collection<{ _id: string; writeTs: Timestamp }>;
  /** The page that a restore is adding, until every roll-up has it. */
  restoring: Collection<RestoredPage>;
}

export const BY_OWNER = 'by_owner';
export const NOT_EMPTIED = { emptiedAt: { $exists: false } };
/** Keeps each call well inside its deadline. */
export const DOCUMENTS_PER_CALL = 500;

export const clicksSchema: MongoSchema = {
  name: 'clicks',
  version: 2,
  // Format 1 wrote `writtenAt`, by the writer's own clock, in place of `writeTs`.
  minCompatibleVersion: 2,
  async convert(db) {
    for (const name of ['click_tallies', 'click_erased_links']) {
      await db
        .collection(name)
        .dropIndex('writtenAt_1')
        .catch((error: unknown) => {
          if (!['IndexNotFound', 'NamespaceNotFound'].includes(String((error as MongoServerError).codeName)))
            throw error;
        });
    }
  },
  collections: [
    {
      name: 'click_tallies',
      shardKey: { subject: 'hashed' },
      indexes: [
        // Sharding makes this one too, but a plain replica set needs it as much.
        { key: { subject: 'hashed' } },
        {
          name: BY_OWNER,
          key: { owner: 1, span: 1, start: 1, subject: 1, clicks: 1 },
          partialFilterExpression: { owner: { $exists: true } },
        },
        // For incremental backups.
        { key: { writeTs: 1 }, partialFilterExpression: { span: QUARTER } },
        { key: { emptiedAt: 1 }, sparse: true, expireAfterSeconds: DAY_MS / SECOND_MS },
      ],
    },
    { name: 'click_erased_links', shardKey: { _id: 'hashed' }, indexes: [{ key: { writeTs: 1 } }] },
    { name: 'click_producers' },
    { name: 'click_restoring' },
  ],
};

export function openCollections(mongo: Mongo): ClickCollections {
  return {
    mongo,
    tallies: mongo.db.collection('click_tallies'),
    producers: mongo.db.collection('click_producers'),
    erased: mongo.db.collection('click_erased_links'),
    restoring: mongo.db.collection('click_restoring'),
  };
}

export function keyOf({ subject, owner, span, start }: TallyDocument): TallyKey {
  return { subject, owner: owner ?? null, span, start };
}

/** The subjects let `mongos` ask only the shards that have them. */
export function withKeys(keys: Omit<TallyKey, 'owner'>[]): Filter<TallyDocument> {
  return { _id: { $in: keys.map(idOf) }, subject: { $in: keys.map(({ subject }) => subject) } };
}

export function inChunks<Item>(items: Item[]): Item[][] {
  return Array.from({ length: Math.ceil(items.length / DOCUMENTS_PER_CALL) }, (_, chunk) =>
    items.slice(chunk * DOCUMENTS_PER_CALL, (chunk + 1) * DOCUMENTS_PER_CALL),
  );
}

export async function readTallies(
  { mongo, tallies }: ClickCollections,
  keys: Omit<TallyKey, 'owner'>[],
): Promise<Map<string, TallyDocument>> {
  const found = await mongo.guard(() =>
    tallies.find(withKeys(keys), { hint: '_id_', batchSize: keys.length + 1 }).toArray(),
  );
  return new Map(found.map((document) => [document._id, document]));
}
