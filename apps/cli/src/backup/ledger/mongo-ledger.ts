import type { Mongo } from '@shorthop/platform/mongo';
import type { BackupLedger } from './ledger';

export function createMongoLedger({ db, guard }: Mongo): BackupLedger {
  const backups = db.collection<{ _id: string; name: string; finishedAt: number }>('backups');
  const restoring = db.collection<{ _id: string }>('restoring');
  return {
    async recordBackup(place, name, finishedAt) {
      await guard(() => backups.replaceOne({ _id: place }, { name, finishedAt }, { upsert: true }));
    },
    lastBackupTo: async (place) => (await guard(() => backups.findOne({ _id: place })))?.name ?? null,
    lastBackupAt: async () =>
      (await guard(() => backups.findOne({}, { sort: { finishedAt: -1 } })))?.finishedAt ?? null,
    async recordRestoring(name) {
      await guard<unknown>(() =>
        name === null ? restoring.deleteMany() : restoring.replaceOne({ _id: name }, {}, { upsert: true }),
      );
    },
    restoring: async () => (await guard(() => restoring.findOne()))?._id ?? null,
  };
}
