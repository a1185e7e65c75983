import { randomUUID } from 'node:crypto';
import {
  letOthersRun,
  repeat,
  SECOND_MS,
  untilClockChecked,
  type Clock,
  type Stoppable,
} from '@shorthop/platform';
import type { JobStore } from './job-store';

/** Every step is safe to repeat, and leaves what remains in the store, so a crash loses nothing. */
export interface Job {
  name: string;
  everyMs: number;
  /** Only reads, so that an idle service writes nothing. */
  isDue(): Promise<boolean>;
  /** A few seconds' work at most. False puts off what is left until the next run. */
  step(): Promise<boolean>;
}

const LEASE_MS = 20 * SECOND_MS;

/** Works until nothing is due, unless another instance is doing so. */
export async function runJob(job: Job, store: JobStore, clock: Clock, stopping?: AbortSignal): Promise<void> {
  const holder = randomUUID();
  let holdsLease = false;
  try {
    while (!stopping?.aborted && (await job.isDue())) {
      holdsLease = await store.lease(job.name, holder, clock(), clock() + LEASE_MS);
      if (!holdsLease || !(await job.step())) return;
      // SQLite answers without yielding, and requests are waiting.
      await letOthersRun();
    }
  } finally {
    if (holdsLease) await store.release(job.name, holder);
  }
}

export function startJob(job: Job, store: JobStore, clock: Clock): Stoppable {
  return repeat(job.name, job.everyMs, async (stopping) => {
    await untilClockChecked();
    await runJob(job, store, clock, stopping);
  });
}
