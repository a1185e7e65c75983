export const TIMED_OUT = Symbol('timed out');

/** Waits for `work`, or resolves to `TIMED_OUT` after `deadlineMs`. The work itself is not cancelled. */
export async function withDeadline<T>(
  work: T | Promise<T>,
  deadlineMs: number,
): Promise<T | typeof TIMED_OUT> {
  let timer: NodeJS.Timeout | undefined;
  try {
    return await new Promise<T | typeof TIMED_OUT>((resolve, reject) => {
      // Timers run before sockets are read. If this process stalled, the answer may be waiting to be read, so the
      // work gets one more turn of the event loop.
      timer = setTimeout(() => setImmediate(resolve, TIMED_OUT), Math.max(deadlineMs, 1));
      Promise.resolve(work).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
  }
}
