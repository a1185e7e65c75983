import type { ClockRecord } from '@shorthop/platform';
import type { Mongo } from '@shorthop/platform/mongo';
import type { MaintenanceStore } from './maintenance-store';

export function createMongoMaintenanceStore({ db, guard }: Mongo): MaintenanceStore {
  const backups = db.collection<{ _id: string; name: string; finishedAt: number }>('backups');
  const restoring = db.collection<{ _id: string }>('restoring');
  const clock = db.collection<ClockRecord & { _id: number }>('clock');
  return {
    async recordBackup(location, name, finishedAt) {
      await guard(() => backups.replaceOne({ _id: location }, { name, finishedAt }, { upsert: true }));
    },
    lastBackupTo: async (location) => (await guard(() => backups.findOne({ _id: location })))?.name ?? null,
    async lastBackupAt(notAfter) {
      const last = await guard(() =>
        backups.findOne({ finishedAt: { $lte: notAfter } }, { sort: { finishedAt: -1 } }),
      );
      return last?.finishedAt ?? null;
    },
    async recordRestoring(name) {
      await guard<unknown>(() =>
        name === null ? restoring.deleteMany() : restoring.replaceOne({ _id: name }, {}, { upsert: true }),
      );
    },
    restoring: async () => (await guard(() => restoring.findOne()))?._id ?? null,
    readClock: () => guard(() => clock.findOne({ _id: 1 })),
    async writeClock(record) {
      await guard(() => clock.replaceOne({ _id: 1 }, record, { upsert: true }));
    },
  };
}
