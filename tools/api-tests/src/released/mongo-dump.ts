import { readFile, writeFile } from 'node:fs/promises';
import { gunzipSync, gzipSync } from 'node:zlib';
import { createMongoClient } from '@shorthop/platform/mongo';
import { BSON, type Document, type IndexDescription } from 'mongodb';

interface DumpedCollection {
  name: string;
  indexes: IndexDescription[];
  shardKey: Document | null;
  /** BSON in base64, so that every type comes back as it was stored. */
  documents: string[];
}

const EXACT_TYPES = { promoteValues: false };

export async function dumpMongo(url: string, file: string): Promise<void> {
  const { client, db } = createMongoClient(url);
  const sharded = client
    .db('config')
    .collection<{ _id: string; key: Document; unsplittable?: true }>('collections');
  const dump: DumpedCollection[] = [];
  for (const collection of await db.collections()) {
    const sharding = await sharded.findOne({ _id: collection.namespace, unsplittable: { $ne: true } });
    const documents = await collection.find({}, EXACT_TYPES).toArray();
    dump.push({
      name: collection.collectionName,
      indexes: await collection.indexes(),
      shardKey: sharding?.key ?? null,
      documents: documents.map((document) => Buffer.from(BSON.serialize(document)).toString('base64')),
    });
  }
  await client.close();
  await writeFile(file, gzipSync(JSON.stringify(dump)));
}

export async function loadMongo(url: string, file: string): Promise<void> {
  const dump = JSON.parse(gunzipSync(await readFile(file)).toString()) as DumpedCollection[];
  const { client, db } = createMongoClient(url);
  for (const { name, indexes, shardKey, documents } of dump) {
    const collection = db.collection(name);
    if (shardKey) await db.admin().command({ shardCollection: collection.namespace, key: shardKey });
    await db.command({ createIndexes: name, indexes });
    const parsed = documents.map((text) => BSON.deserialize(Buffer.from(text, 'base64'), EXACT_TYPES));
    if (parsed.length > 0) await collection.insertMany(parsed);
  }
  await client.close();
}
