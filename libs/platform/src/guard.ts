import {
  circuitBreaker,
  CircuitState,
  ConsecutiveBreaker,
  handleWhen,
  isBulkheadRejectedError,
  bulkhead,
  TaskCancelledError,
} from 'cockatiel';
import { TIMED_OUT, withDeadline } from './deadline';
import { reportDependencyDown, reportDependencyUp } from './dependencies';
import { UnavailableError } from './errors';
import { monotonicClock } from './monotonic-clock';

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

async function callWithDeadline<T>(call: GuardedCall<T>, deadlineMs: number): Promise<T> {
  // One millisecond less, because a timer may fire that much early.
  const lateAt = monotonicClock() + deadlineMs - 1;
  const timeout = (): Error => new TaskCancelledError(`no answer within ${deadlineMs} ms`);
  const throwIfLate = (): void => {
    if (monotonicClock() >= lateAt) throw timeout();
  };
  const result = await withDeadline(call(throwIfLate), deadlineMs);
  if (result === TIMED_OUT) throw timeout();
  return result;
}

export function createGuard(options: GuardOptions): Guard {
  const { dependency, maxConcurrent = 2000, isOutage = () => true } = options;
  // Not cockatiel's `isTaskCancelledError`, which tests for another error's mark and so misses every timeout.
  const failed = (error: Error): boolean => error instanceof TaskCancelledError || isOutage(error);
  const limit = bulkhead(maxConcurrent);
  const breaker = circuitBreaker(handleWhen(failed), {
    // cockatiel times this pause by the system clock, so a step back would keep the breaker open. See `probeAt`.
    halfOpenAfter: -Infinity,
    breaker: new ConsecutiveBreaker(FAILURES_TO_OPEN),
  });
  let probeAt = 0;
  breaker.onBreak((reason) => {
    probeAt = monotonicClock() + PROBE_AFTER_MS;
    reportDependencyDown(dependency, 'error' in reason ? reason.error : reason);
  });
  breaker.onReset(() => reportDependencyUp(dependency));
  reportDependencyUp(dependency);

  return async (call, deadlineMs = options.deadlineMs) => {
    // While half open, cockatiel makes calls wait for its test call, which a frozen server holds until the deadline.
    if (breaker.state === CircuitState.HalfOpen) throw new UnavailableError(dependency);
    if (breaker.state === CircuitState.Open && monotonicClock() < probeAt)
      throw new UnavailableError(dependency);
    try {
      return await limit.execute(() => breaker.execute(() => callWithDeadline(call, deadlineMs)));
    } catch (error) {
      throw isBulkheadRejectedError(error) || failed(error as Error)
        ? new UnavailableError(dependency, { cause: error })
        : error;
    }
  };
}
