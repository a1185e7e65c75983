import {
  maxTimeMS,
  recordFinder,
  recordLookup,
  type Keyed,
  type Mongo,
  type MongoCollection,
} from '@shorthop/platform/mongo';
import type { Workspace } from './workspace';
import type { WorkspaceStore } from './workspace-store';

export const workspacesCollection: MongoCollection = {
  name: 'workspaces',
  indexes: [
    { key: { 'members.accountId': 1, sortKey: 1 } },
    { key: { sortKey: 1 } },
    { key: { deletedAt: 1 } },
    { key: { linksBehind: 1, _id: 1 }, partialFilterExpression: { linksBehind: true } },
  ],
};

export function createMongoWorkspaceStore(mongo: Mongo): WorkspaceStore {
  const { db, guard } = mongo;
  const workspaces = db.collection<Keyed<Workspace>>(workspacesCollection.name);
  const find = recordFinder<Workspace>(mongo, workspacesCollection.name);
  const sort = { sortKey: 1 } as const;

  return {
    async add(workspace) {
      await guard(() => workspaces.insertOne({ _id: workspace.id, ...workspace }, { maxTimeMS }));
    },
    findById: recordLookup<Workspace>(mongo, workspacesCollection.name, 'id'),
    listOf: (accountId) => find({ 'members.accountId': accountId }, { sort }),
    search(text, afterSortKey, limit) {
      // The line break ends the name, so that the id after it is not searched.
      const $regex = `${text.replace(/[$()*+.?[\\\]^{|}]/g, '\\$&')}.*\n`;
      return find({ sortKey: { $gt: afterSortKey, $regex } }, { sort, limit });
    },
    async replace(workspace, revision) {
      const { matchedCount } = await guard(() =>
        workspaces.replaceOne({ _id: workspace.id, revision }, workspace, { maxTimeMS }),
      );
      return matchedCount > 0;
    },
    listBehind: (afterId, limit) =>
      find({ linksBehind: true, _id: { $gt: afterId } }, { sort: { _id: 1 }, limit }),
    async markCaughtUp(_id, revision) {
      await guard(() =>
        workspaces.updateOne({ _id, revision }, { $set: { linksBehind: false } }, { maxTimeMS }),
      );
    },
    listDeletedBy: (time, limit) => find({ deletedAt: { $lte: time }, isErased: false }, { limit }),
    async remove(_id) {
      await guard(() => workspaces.deleteOne({ _id }, { maxTimeMS }));
    },
  };
}
