import {
  maxTimeMS,
  recordFinder,
  unlessDuplicate,
  type Keyed,
  type Mongo,
  type MongoSchema,
} from '@shorthop/platform/mongo';
import type { AdminAction, ModerationStore, Overruling, Report } from './moderation-store';

const byLink = [{ key: { linkId: 1 } }];

export const moderationMongoSchema: MongoSchema = {
  name: 'moderation',
  version: 1,
  minCompatibleVersion: 1,
  collections: [
    { name: 'reports', indexes: byLink },
    { name: 'admin_actions' },
    { name: 'overrulings', indexes: byLink },
  ],
};

export function mongoModerationStore(mongo: Mongo): ModerationStore {
  const { db, guard } = mongo;
  const findReports = recordFinder<Report>(mongo, 'reports');
  const findActions = recordFinder<AdminAction>(mongo, 'admin_actions');
  const findOverrulings = recordFinder<Overruling>(mongo, 'overrulings');

  async function add(name: string, records: { id: string }[]): Promise<void> {
    if (records.length === 0) return;
    const documents = records.map((record) => ({ ...record, _id: record.id }));
    await unlessDuplicate(
      guard(() => db.collection<{ _id: string }>(name).insertMany(documents, { ordered: false })),
    );
  }

  return {
    addReport: (report) => add('reports', [report]),
    reports: (before, limit) => findReports({ _id: { $lt: before } }, { sort: { _id: -1 }, limit }),
    removeReport: (_id) =>
      guard(() =>
        db.collection<Keyed<Report>>('reports').findOneAndDelete({ _id }, { projection: { _id: 0 } }),
      ),
    async removeReportsOf(linkId) {
      await guard(() => db.collection('reports').deleteMany({ linkId }, { maxTimeMS }));
    },
    addAction: (action) => add('admin_actions', [action]),
    actions: (before, limit) => findActions({ _id: { $lt: before } }, { sort: { _id: -1 }, limit }),
    overrule: (overrulings) => add('overrulings', overrulings),
    overruledFor: async (linkIds) =>
      (await findOverrulings({ linkId: { $in: linkIds } })).map(({ id }) => id),
    async erase(linkIds) {
      for (const name of ['reports', 'overrulings']) {
        await guard(() => db.collection(name).deleteMany({ linkId: { $in: linkIds } }, { maxTimeMS }));
      }
    },
  };
}
