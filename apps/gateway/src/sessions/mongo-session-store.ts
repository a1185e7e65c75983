import {
  maxTimeMS,
  recordLookup,
  removeExpiredFrom,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { Session, SessionStore } from './session-store';

export const sessionsCollection: MongoCollection = { name: 'sessions', indexes: [{ key: { expiresAt: 1 } }] };

export function createMongoSessionStore(mongo: Mongo): SessionStore {
  const { db, guard } = mongo;
  const sessions = db.collection<Keyed<Session>>(sessionsCollection.name);

  return {
    async add(session) {
      await guard(() => sessions.insertOne({ _id: session.id, ...session }, { maxTimeMS }));
    },
    find: recordLookup<Session>(mongo, sessionsCollection.name, 'id'),
    async rotate(_id, refreshHash, renewal) {
      const { matchedCount } = await guard(() =>
        sessions.updateOne({ _id, refreshHash }, { $set: renewal }, { maxTimeMS }),
      );
      return matchedCount > 0;
    },
    async restamp(_id, passwordStamp) {
      await guard(() => sessions.updateOne({ _id }, { $set: { passwordStamp } }, { maxTimeMS }));
    },
    async remove(_id) {
      await guard(() => sessions.deleteOne({ _id }, { maxTimeMS }));
    },
    removeExpired: (now) => removeExpiredFrom(mongo, sessionsCollection.name, now),
  };
}
