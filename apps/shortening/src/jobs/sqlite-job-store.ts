import { MAX_CLOCK_SKEW_MS } from '@shorthop/platform';
import { migrate, reportingOutages, type Database } from '@shorthop/platform/sqlite';
import type { JobStore } from './job-store';

export function sqliteJobStore(database: Database): JobStore {
  migrate(database, {
    name: 'jobs',
    minCompatibleVersion: 1,
    migrations: [
      'CREATE TABLE jobs (name TEXT PRIMARY KEY, holder TEXT, ends_at INTEGER, progress TEXT) STRICT',
    ],
  });
  const lease = database.prepare(
    `INSERT INTO jobs (name, holder, ends_at) VALUES (:job, :holder, :endsAt)
     ON CONFLICT DO UPDATE SET holder = :holder, ends_at = :endsAt
     WHERE holder IS NULL OR holder = :holder OR ends_at <= :now OR ends_at > :endsAt + ${MAX_CLOCK_SKEW_MS}`,
  );
  const release = database.prepare('UPDATE jobs SET holder = NULL WHERE name = ? AND holder = ?');
  const read = database.prepare<[string], string | null>('SELECT progress FROM jobs WHERE name = ?').pluck();
  const write = database.prepare(
    'INSERT INTO jobs (name, progress) VALUES (?, ?) ON CONFLICT DO UPDATE SET progress = excluded.progress',
  );

  return reportingOutages<JobStore>({
    lease: async (job, holder, now, endsAt) => lease.run({ job, holder, now, endsAt }).changes === 1,
    async release(job, holder) {
      release.run(job, holder);
    },
    readProgress: async (job) => read.get(job) ?? null,
    async writeProgress(job, progress) {
      write.run(job, progress);
    },
  });
}
