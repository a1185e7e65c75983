import type { Clock } from './time';

/**
 * Milliseconds since this thread started. Measure every duration with it: unlike `Date.now`, it does not jump when
 * the system clock is set. Its readings mean nothing to another thread or process, so never store or send one.
 */
export const monotonicClock: Clock = () => performance.now();
