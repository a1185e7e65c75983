import { setTimeout as sleep } from 'node:timers/promises';
import type { Db, IndexDescription, MongoServerError } from 'mongodb';
import { OperatorError } from '../errors';

export interface MongoCollection {
  name: string;
  indexes?: IndexDescription[];
  /** Only for a collection that grows big, such as `{ _id: 'hashed' }`. Ignored on a plain replica set. */
  shardKey?: Record<string, 1 | 'hashed'>;
  /** The name of one of `indexes` that starts with the shard key. */
  shardKeyIndex?: string;
  /** Smaller on disk than the server's default, for a little more CPU. */
  compressor?: 'zstd';
  /** Operators drop it on purpose, and the next write makes it again. */
  mayBeDropped?: true;
}

export interface MongoSchema {
  /** Each schema keeps its own format version under this name. */
  name: string;
  version: number;
  /** The oldest format whose code can still use this one's data. Raising it makes an upgrade one-way. */
  minCompatibleVersion: number;
  collections: MongoCollection[];
  /** Those that the service has made while running, such as one for each month. */
  laterCollections?: (db: Db) => Promise<MongoCollection[]>;
  /** What `convert` reads, dropped once the new format is recorded. */
  obsoleteCollections?: string[];
  /**
   * Rewrites the documents that are still in an older format. It must be safe to repeat: it runs while the older
   * release still serves, and again once that is locked out, for what it wrote in between.
   */
  convert?: (db: Db) => Promise<void>;
}

interface Format {
  _id: string;
  version: number;
  /** The stored name of `minCompatibleVersion`, which every release reads. */
  oldestUser: number;
  /** Set once each of the schema's collections that needs `MARKER_INDEX` has been given it. */
  hasMarkers?: true;
}

const FORMATS = 'formats';
/**
 * For a collection that needs no index, since a drop shows only by a missing one once a write has made the collection
 * again. No document has the field, so the index stays empty.
 */
const MARKER_INDEX: IndexDescription = { key: { _marker: 1 }, sparse: true };
/** A running server reads the formats every second, and a write that it has started ends within four. */
const LOCK_OUT_MS = 5000;

export async function storedFormats(db: Db): Promise<Map<string, Format>> {
  const formats = await db.collection<Format>(FORMATS).find().toArray();
  return new Map(formats.map((format) => [format._id, format]));
}

function refuseNewer(db: Db, { name, version }: MongoSchema, stored: Format | undefined): void {
  if (!stored || stored.oldestUser <= version) return;
  throw new OperatorError(
    `MongoDB database ${db.databaseName} holds ${name} in format ${stored.version}, from a newer Shorthop. ` +
      'Upgrade to use it.',
  );
}

/** Throws unless this release may use the database as it stands. */
export async function checkFormats(db: Db, schemas: MongoSchema[]): Promise<void> {
  const formats = await storedFormats(db);
  for (const schema of schemas) {
    const stored = formats.get(schema.name);
    refuseNewer(db, schema, stored);
    if ((stored?.version ?? 0) >= schema.version) continue;
    throw new OperatorError(
      `MongoDB database ${db.databaseName} is not prepared for this release's ${schema.name}. Run "shorthop migrate".`,
    );
  }
}

export function withLaterCollections(db: Db, schemas: MongoSchema[]): Promise<MongoSchema[]> {
  return Promise.all(
    schemas.map(async (schema) => ({
      ...schema,
      collections: [...schema.collections, ...((await schema.laterCollections?.(db)) ?? [])],
    })),
  );
}

async function createCompressed(db: Db, name: string, compressor: string): Promise<void> {
  const storageEngine = { wiredTiger: { configString: `block_compressor=${compressor}` } };
  await db.createCollection(name, { storageEngine }).catch((error: unknown) => {
    if ((error as MongoServerError).codeName !== 'NamespaceExists') throw error;
  });
}

/** Safe to repeat. `isZoned` says that it has been assigned to a zone, over whose shards it is then spread. */
export async function prepareCollection(
  db: Db,
  collection: MongoCollection,
  { isZoned = false } = {},
): Promise<void> {
  const { name, indexes = [], shardKey, compressor } = collection;
  if (compressor) await createCompressed(db, name, compressor);
  // Sharding makes an index on the key alone, unless there is one that starts with the key.
  const keyIndex = indexes.find(
    (index) => index.name !== undefined && index.name === collection.shardKeyIndex,
  );
  if (keyIndex) await db.collection(name).createIndexes([keyIndex]);
  // Sharding a collection while it is empty spreads it over every shard from its first document.
  if (shardKey && (await db.admin().command({ hello: 1 })).msg === 'isdbgrid') {
    // One that was dropped and then made again by a write has documents, and needs the key's index first.
    if (!keyIndex && (await db.collection(name).findOne())) await db.collection(name).createIndex(shardKey);
    const shardCollection = `${db.databaseName}.${name}`;
    await db.admin().command({ shardCollection, key: shardKey, presplitHashedZones: isZoned });
  }
  // Left to the first insert, making the collection could take longer than that write's deadline.
  await db.collection(name).createIndexes(indexes.length > 0 ? indexes : [MARKER_INDEX]);
}

/** Safe to repeat, and to interrupt: a format is recorded only once all of it is in place. */
export async function migrateMongo({ db }: { db: Db }, schemas: MongoSchema[]): Promise<void> {
  const formats = await storedFormats(db);
  for (const schema of schemas) refuseNewer(db, schema, formats.get(schema.name));

  const record = (name: string, format: Partial<Format>): Promise<unknown> =>
    db.collection<Format>(FORMATS).updateOne({ _id: name }, { $max: format }, { upsert: true });

  for (const { name, version, minCompatibleVersion, collections, convert } of await withLaterCollections(
    db,
    schemas,
  )) {
    const stored = formats.get(name)?.version ?? 0;
    // After a rollback the newer format stays as it is.
    if (stored > version) continue;
    const mustConvert = convert !== undefined && stored > 0 && stored < version;
    if (mustConvert) await convert(db);
    for (const collection of collections) await prepareCollection(db, collection);
    if (mustConvert) {
      await record(name, { oldestUser: minCompatibleVersion });
      await sleep(LOCK_OUT_MS);
      await convert(db);
    }
    await record(name, { version, oldestUser: minCompatibleVersion, hasMarkers: true });
  }

  const obsolete = schemas.flatMap(({ obsoleteCollections = [] }) => obsoleteCollections);
  for (const { name } of await db.listCollections({ name: { $in: obsolete } }, { nameOnly: true }).toArray())
    await db.dropCollection(name);
}
