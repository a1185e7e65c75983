import type { JobStore } from '../jobs/job-store';

// Restored stores may be a trial copy, which must not mail the real owners. So a restore pauses the digests.

export const REMINDER_JOB = 'remind of expiry';

export function setDigestsPaused(jobs: JobStore, isPaused: boolean): Promise<void> {
  return jobs.writeProgress(REMINDER_JOB, isPaused ? 'paused' : 'running');
}

export async function areDigestsPaused(jobs: JobStore): Promise<boolean> {
  return (await jobs.readProgress(REMINDER_JOB)) === 'paused';
}
