import type { Db, MongoServerError } from 'mongodb';
import { storedFormats, type MongoCollection, type MongoSchema } from './migrations';

/** An insert makes a dropped collection again, but with no index besides the one on `_id`. */
async function isDropped(db: Db, { name, indexes = [] }: MongoCollection): Promise<boolean> {
  try {
    const found = await db.collection(name).listIndexes().toArray();
    return indexes.length > 0 && found.length <= 1;
  } catch (error) {
    if ((error as MongoServerError).codeName === 'NamespaceNotFound') return true;
    throw error;
  }
}

/** The names of collections that a finished migration made and that have been dropped since. */
export async function droppedCollections(db: Db, schemas: MongoSchema[]): Promise<string[]> {
  const formats = await storedFormats(db);
  const expected = schemas
    .filter(({ name, version }) => formats.get(name)?.version === version)
    .flatMap(({ collections }) => collections.filter(({ mayBeDropped }) => !mayBeDropped));
  const areDropped = await Promise.all(expected.map((collection) => isDropped(db, collection)));
  return expected.filter((_, index) => areDropped[index]).map(({ name }) => name);
}
