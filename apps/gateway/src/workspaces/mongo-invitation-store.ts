import {
  maxTimeMS,
  recordFinder,
  removeExpiredFrom,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { Invitation, InvitationStore } from './invitation-store';

export const invitationsCollection: MongoCollection = {
  name: 'invitations',
  indexes: [
    { key: { tokenHash: 1 }, unique: true },
    { key: { email: 1 } },
    { key: { workspaceId: 1 } },
    { key: { expiresAt: 1 } },
  ],
};

export function createMongoInvitationStore(mongo: Mongo): InvitationStore {
  const { db, guard } = mongo;
  const invitations = db.collection<Keyed<Invitation>>(invitationsCollection.name);
  const find = recordFinder<Invitation>(mongo, invitationsCollection.name);
  const sort = { expiresAt: -1, _id: 1 } as const;

  return {
    async add(invitation) {
      await guard(() => invitations.insertOne({ _id: invitation.id, ...invitation }, { maxTimeMS }));
    },
    findByHash: async (tokenHash) => (await find({ tokenHash }))[0] ?? null,
    listIn: (workspaceId) => find({ workspaceId }, { sort }),
    listFor: (email) => find({ email }, { sort }),
    remove: async (_id) =>
      (await guard(() => invitations.deleteOne({ _id }, { maxTimeMS }))).deletedCount > 0,
    removeExpired: (now) => removeExpiredFrom(mongo, invitationsCollection.name, now),
  };
}
