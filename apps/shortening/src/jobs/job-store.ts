/** What lets instances take turns at background jobs. None of it is backed up: jobs find their work again. */
export interface JobStore {
  /** Takes or renews the job's lease. False while another holder's lasts, unless a wrong clock put its end far ahead. */
  lease(job: string, holder: string, now: number, endsAt: number): Promise<boolean>;
  release(job: string, holder: string): Promise<void>;
  readProgress(job: string): Promise<string | null>;
  writeProgress(job: string, progress: string): Promise<void>;
}
