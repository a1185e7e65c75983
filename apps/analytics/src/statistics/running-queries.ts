import { CallerGoneError, SECOND_MS } from '@shorthop/platform';
import { queryTooLarge } from '../log/too-large';

/** Under the deadline of a call to analytics, so that the refusal still reaches the caller. */
const QUERY_DEADLINE_MS = 6 * SECOND_MS;

export type RunningQueries = ReturnType<typeof createRunningQueries>;

/** Gives each query a signal that aborts at its deadline, or when it is cancelled by its id. */
export function createRunningQueries() {
  const running = new Map<string, AbortController>();

  return {
    async run<T>(queryId: string, query: (signal: AbortSignal) => Promise<T>): Promise<T> {
      const controller = new AbortController();
      const { signal } = controller;
      const deadline = setTimeout(() => controller.abort(queryTooLarge()), QUERY_DEADLINE_MS);
      running.set(queryId, controller);
      try {
        return await query(signal);
      } catch (error) {
        throw signal.aborted ? signal.reason : error;
      } finally {
        clearTimeout(deadline);
        running.delete(queryId);
      }
    },
    cancel(queryId: string): void {
      running.get(queryId)?.abort(new CallerGoneError());
    },
  };
}
