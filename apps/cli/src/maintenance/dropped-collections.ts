import { OperatorError } from '@shorthop/platform';
import {
  droppedCollections,
  withLaterCollections,
  type Mongo,
  type MongoSchema,
} from '@shorthop/platform/mongo';

/** A dropped collection reads as an empty one, so its links would answer 404 and the next backup would hold none. */
export async function refuseDroppedCollections(db: Mongo['db'], schemas: MongoSchema[]): Promise<void> {
  const dropped = await droppedCollections(db, await withLaterCollections(db, schemas));
  if (dropped.length === 0) return;
  throw new OperatorError(
    `MongoDB database ${db.databaseName} has lost these collections, or their indexes: ${dropped.join(', ')}. ` +
      'Restore a backup into a new database, or go on without their data with "shorthop migrate --recreate".',
  );
}
