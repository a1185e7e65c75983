import { log } from '@shorthop/platform';
import { MaxKey, MinKey, type Db, type Document, type MongoServerError } from 'mongodb';

const [HOT, COLD] = ['hot', 'cold'];

/** A user without the rights for zones must still be able to count clicks. */
async function unlessUnauthorized<T>(work: Promise<T>, level: 'debug' | 'warn'): Promise<T | null> {
  try {
    return await work;
  } catch (error) {
    if ((error as MongoServerError).codeName !== 'Unauthorized') throw error;
    log[level]({ err: error }, 'the MongoDB user lacks a right for zones, so they are not used');
    return null;
  }
}

/** The zones that have a shard. None on a plain replica set, or for a user who may not look. */
async function readZones(db: Db): Promise<Set<string>> {
  const reading = db.client.db('config').collection<{ tags?: string[] }>('shards').find().toArray();
  return new Set((await unlessUnauthorized(reading, 'debug'))?.flatMap(({ tags = [] }) => tags));
}

/** Gives a whole collection to a zone. MongoDB's balancer then moves it there, while it stays in use. */
async function assignZone(db: Db, name: string, shardKey: Document, zone: string): Promise<void> {
  const namespace = `${db.databaseName}.${name}`;
  const bound = (value: MinKey | MaxKey): Document =>
    Object.fromEntries(Object.keys(shardKey).map((field) => [field, value]));
  const range = { updateZoneKeyRange: namespace, min: bound(new MinKey()), max: bound(new MaxKey()) };
  // A range that has a zone cannot be given another.
  await db.admin().command({ ...range, zone: null });
  await db.admin().command({ ...range, zone });
}

/** For a collection that is about to be made. Returns whether it was given a zone. */
export async function assignHotZone(db: Db, name: string, shardKey: Document): Promise<boolean> {
  const zones = await readZones(db);
  if (!zones.has(HOT) || !zones.has(COLD)) return false;
  return (await unlessUnauthorized(assignZone(db, name, shardKey, HOT), 'warn')) !== null;
}

/**
 * Assigns the named collections to the cold zone. Every other sharded collection goes to the hot one, or the balancer
 * would spread it over the cold shards too. A collection that an operator has given other zones is left alone.
 */
export async function assignZones(db: Db, coldNames: string[]): Promise<void> {
  const zones = await readZones(db);
  if (zones.has(COLD)) await unlessUnauthorized(assignEach(db, zones, coldNames), 'warn');
}

async function assignEach(db: Db, zones: Set<string>, coldNames: string[]): Promise<void> {
  const config = db.client.db('config');
  // "/" is the character after ".".
  const inDatabase = { $gt: `${db.databaseName}.`, $lt: `${db.databaseName}/` };
  const sharded = await config
    .collection<{ _id: string; key: Document }>('collections')
    .find({ _id: inDatabase, unsplittable: { $ne: true } })
    .toArray();
  const ranges = await config
    .collection<{ ns: string; tag: string }>('tags')
    .find({ ns: inDatabase })
    .toArray();

  for (const { _id: namespace, key } of sharded) {
    const name = namespace.slice(db.databaseName.length + 1);
    const zone = coldNames.includes(name) ? COLD : HOT;
    const [current, ...others] = ranges.filter(({ ns }) => ns === namespace).map(({ tag }) => tag);
    const isOurs = others.length === 0 && [undefined, HOT, COLD].includes(current);
    if (current === zone || !isOurs || !zones.has(zone)) continue;
    await assignZone(db, name, key, zone);
    log.info({ collection: name, zone }, 'a collection was assigned to a zone');
  }
}
