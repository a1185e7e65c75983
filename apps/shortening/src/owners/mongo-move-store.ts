import { maxTimeMS, recordFinder, type Keyed, type Mongo, type MongoSchema } from '@shorthop/platform/mongo';
import type { MoveStore, PendingMove } from './move-store';

export const moveMongoSchema: MongoSchema = {
  name: 'pending_moves',
  version: 1,
  minCompatibleVersion: 1,
  collections: [{ name: 'pending_moves', indexes: [{ key: { dueAt: 1 } }] }],
};

export function mongoMoveStore(mongo: Mongo): MoveStore {
  const { db, guard } = mongo;
  const moves = db.collection<Keyed<PendingMove>>('pending_moves');
  const find = recordFinder<PendingMove>(mongo, 'pending_moves');

  return {
    async put(added) {
      const writes = added.map((replacement) => ({
        replaceOne: { filter: { _id: replacement.id }, replacement, upsert: true },
      }));
      if (writes.length > 0) await guard(() => moves.bulkWrite(writes, { ordered: false }));
    },
    findDue: (now, limit) => find({ dueAt: { $lte: now } }, { sort: { dueAt: 1 }, limit }),
    async remove(ids) {
      await guard(() => moves.deleteMany({ _id: { $in: ids } }, { maxTimeMS }));
    },
  };
}
