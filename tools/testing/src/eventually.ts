import { until } from '@shorthop/cluster/until';

/** `until`, giving up well inside a test's time limit, so that a failure shows the last error of `check`. */
export function eventually<T>(check: () => T | Promise<T>, timeoutMs = 30_000): Promise<T> {
  return until(check, timeoutMs);
}
