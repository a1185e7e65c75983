import type { Db, MongoServerError } from 'mongodb';
import { storedFormats, type MongoSchema } from './migrations';

/** An insert makes a dropped collection again, but with no index besides the one on `_id`. */
async function isDropped(db: Db, name: string, wasIndexed: boolean): Promise<boolean> {
  try {
    const found = await db.collection(name).listIndexes().toArray();
    return wasIndexed && found.length <= 1;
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
    .flatMap(({ name: schema, collections }) =>
      collections
        .filter(({ mayBeDropped }) => !mayBeDropped)
        .map(({ name, indexes = [] }) => ({
          name,
          wasIndexed: indexes.length > 0 || formats.get(schema)?.hasMarkers === true,
        })),
    );
  const areDropped = await Promise.all(
    expected.map(({ name, wasIndexed }) => isDropped(db, name, wasIndexed)),
  );
  return expected.filter((_, index) => areDropped[index]).map(({ name }) => name);
}
