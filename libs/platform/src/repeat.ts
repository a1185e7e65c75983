import { setTimeout as sleep } from 'node:timers/promises';
import { UnavailableError } from './errors';
import { log } from './log';

export interface Stoppable {
  stop(): Promise<void>;
}

/** Runs `step` now, and again `everyMs` after each run ends. A failure is logged, and the next run is `retryMs` later. */
export function repeat(
  job: string,
  everyMs: number,
  step: (stopping: AbortSignal) => Promise<unknown>,
  { retryMs = everyMs }: { retryMs?: number } = {},
): Stoppable {
  const stopper = new AbortController();
  const { signal } = stopper;

  async function loop(): Promise<void> {
    while (!signal.aborted) {
      let waitMs = everyMs;
      await step(signal).catch((error: unknown) => {
        // The circuit breaker has logged an outage already.
        log[error instanceof UnavailableError ? 'debug' : 'error']({ job, err: error }, 'job failed');
        waitMs = retryMs;
      });
      await sleep(waitMs, undefined, { signal }).catch(() => undefined);
    }
  }

  const finished = loop();
  return {
    async stop() {
      stopper.abort();
      await finished;
    },
  };
}
