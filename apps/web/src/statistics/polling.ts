import { isProblem, problemOf } from '../api/api-error';

const POLL_INTERVAL_MS = 3_000;
const BUSY_POLL_INTERVAL_MS = 15_000;
/** An open page keeps the server busy for a tenth of the time at most. */
const PAUSE_FACTOR = 9;

interface Timed {
  tookMs: number;
}

export async function timed<Answer>(request: Promise<Answer>): Promise<Answer & Timed> {
  const startedAt = performance.now();
  return { ...(await request), tookMs: performance.now() - startedAt };
}

/** How long to wait before asking again. False after a refusal, which asking again would not change. */
export function pollInterval(error: Error | null, tookMs = 0): number | false {
  // The same query was answered before, so it ran out of time only because the server was busy.
  if (tookMs > 0 && isProblem(error, 'query_too_large')) return BUSY_POLL_INTERVAL_MS;
  const status = problemOf(error)?.status ?? 500;
  return (status >= 500 || status === 429) && Math.max(POLL_INTERVAL_MS, PAUSE_FACTOR * tookMs);
}
