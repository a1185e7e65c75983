import { MAX_CLOCK_SKEW_MS } from '@shorthop/platform';
import { unlessDuplicate, type Mongo, type MongoSchema } from '@shorthop/platform/mongo';
import type { JobStore } from './job-store';

interface JobDocument {
  _id: string;
  holder: string | null;
  endsAt: number;
  progress?: string;
}

export const jobMongoSchema: MongoSchema = {
  name: 'jobs',
  version: 1,
  minCompatibleVersion: 1,
  collections: [{ name: 'jobs' }],
};

export function mongoJobStore({ db, guard }: Mongo): JobStore {
  const jobs = db.collection<JobDocument>('jobs');
  return {
    async lease(_id, holder, now, endsAt) {
      const isFree = {
        _id,
        $or: [
          { holder: null },
          { holder },
          { endsAt: { $lte: now } },
          { endsAt: { $gt: endsAt + MAX_CLOCK_SKEW_MS } },
        ],
      };
      const taken = guard(() => jobs.updateOne(isFree, { $set: { holder, endsAt } }, { upsert: true }));
      return (await unlessDuplicate(taken)) !== false;
    },
    async release(_id, holder) {
      await guard(() => jobs.updateOne({ _id, holder }, { $set: { holder: null } }));
    },
    readProgress: async (_id) => (await guard(() => jobs.findOne({ _id })))?.progress ?? null,
    async writeProgress(_id, progress) {
      await guard(() => jobs.updateOne({ _id }, { $set: { progress } }, { upsert: true }));
    },
  };
}
