import { HOUR_MS } from '@shorthop/platform';

/** A lease that ends this much later than a new one would was taken under a wrong clock, and counts as ended. */
export const MAX_LEASE_SKEW_MS = HOUR_MS;

/** What lets instances take turns at background jobs. None of it is backed up: jobs find their work again. */
export interface JobStore {
  /** Takes or renews the job's lease. False while another holder's lasts. */
  lease(job: string, holder: string, now: number, endsAt: number): Promise<boolean>;
  release(job: string, holder: string): Promise<void>;
  readProgress(job: string): Promise<string | null>;
  writeProgress(job: string, progress: string): Promise<void>;
}
