import {
  circuitBreaker,
  CircuitState,
  ConsecutiveBreaker,
  handleWhen,
  isBrokenCircuitError,
  isBulkheadRejectedError,
  bulkhead,
  TaskCancelledError,
} from 'cockatiel';
import { reportDependencyDown, reportDependencyUp } from './dependencies';
import { UnavailableError } from './errors';

export interface GuardOptions {
  dependency: string;
  deadlineMs: number;
  /** Calls past this many at once are refused, so that nothing queues without bound. */
  maxConcurrent?: number;
  /** Tells an outage from an answer, such as a duplicate key, which reaches the caller unchanged. */
  isOutage?: (error: Error) => boolean;
}

/** Not an `AbortSignal`, which takes Node 20 longer to make than a visit takes to answer. */
type GuardedCall<T> = (throwIfLate: () => void) => Promise<T>;

/** Runs a call under a deadline and a circuit breaker. Every outage surfaces as an `UnavailableError`. */
export type Guard = <T>(call: GuardedCall<T>, deadlineMs?: number) => Promise<T>;

const FAILURES_TO_OPEN = 5;
const PROBE_AFTER_MS = 500;

/**
 * Timers run before sockets are read. If it was this process that stalled, the answer is already here, so the call
 * gets one more turn of the loop. `throwIfLate` does not wait, or the call could still send something.
 */
async function within<T>(deadlineMs: number, call: GuardedCall<T>): Promise<T> {
  let late: Error | undefined;
  const throwIfLate = (): void => {
    if (late) throw late;
  };
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<T>((resolve, reject) => {
      timer = setTimeout(() => {
        late = new TaskCancelledError(`no answer within ${deadlineMs} ms`);
        setImmediate(reject, late);
      }, deadlineMs);
      call(throwIfLate).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
  }
}

export function createGuard(options: GuardOptions): Guard {
  const { dependency, maxConcurrent = 2000, isOutage = () => true } = options;
  // Not cockatiel's `isTaskCancelledError`, which tests for another error's mark and so misses every timeout.
  const failed = (error: Error): boolean => error instanceof TaskCancelledError || isOutage(error);
  const limit = bulkhead(maxConcurrent);
  const breaker = circuitBreaker(handleWhen(failed), {
    halfOpenAfter: PROBE_AFTER_MS,
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
  });
  breaker.onBreak((reason) => reportDependencyDown(dependency, 'error' in reason ? reason.error : reason));
  breaker.onReset(() => reportDependencyUp(dependency));
  reportDependencyUp(dependency);

  return async (call, deadlineMs = options.deadlineMs) => {
    // Left to the breaker, every call would wait out the deadline of the one that is testing a frozen server.
    if (breaker.state === CircuitState.HalfOpen) throw new UnavailableError(dependency);
    try {
      return await limit.execute(() => breaker.execute(() => within(deadlineMs, call)));
    } catch (error) {
      const refused = isBrokenCircuitError(error) || isBulkheadRejectedError(error);
      throw refused || failed(error as Error) ? new UnavailableError(dependency, { cause: error }) : error;
    }
  };
}
