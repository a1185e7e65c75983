import { Gauge } from 'prom-client';
import { log } from './log';
import { monotonicClock } from './monotonic-clock';
import { repeat, type Stoppable } from './repeat';
import { DAY_MS, HOUR_MS, MINUTE_MS, SECOND_MS, toRfc3339, type Clock } from './time';

// A wall clock that is wrong makes everything look expired. So after the clock jumps, or a downtime so long that
// it could be a jump, nothing is erased for its age until servers have run for a day. That is time to notice.

const PAUSE_MS = DAY_MS;
/** Clocks that differ by more than this are not just drifting: one of them is wrong. */
export const MAX_CLOCK_SKEW_MS = HOUR_MS;
const MAX_DOWNTIME_MS = DAY_MS;
const SAVE_EVERY_MS = 5 * MINUTE_MS;

/** One record, shared by all instances. */
export interface ClockRecord {
  /** The wall clock when a running server last saved this. */
  seenAt: number;
  /** How much longer servers must run before erasing resumes. */
  pauseLeftMs: number;
}

export interface ClockStore {
  readClock(): Promise<ClockRecord | null>;
  writeClock(record: ClockRecord): Promise<void>;
}

const pauseLeft = new Gauge({
  name: 'shorthop_erasing_paused_seconds',
  help: 'How much longer servers must run, after a clock jump or a long downtime, before expired data is erased.',
  aggregator: 'max',
});

function followsOn({ seenAt }: ClockRecord, now: number): boolean {
  return now >= seenAt - MAX_CLOCK_SKEW_MS && now <= seenAt + MAX_DOWNTIME_MS;
}

/** For a command, which does not run long enough to judge its own clock. */
export function isClockConfirmed(record: ClockRecord | null, now: number): boolean {
  return record !== null && record.pauseLeftMs === 0 && followsOn(record, now);
}

export function createClockGuard(
  store: ClockStore,
  wall: Clock,
  monotonic: Clock,
): { check(): Promise<void>; mayErase(): boolean } {
  let record: ClockRecord | null = null;
  /** Both clocks at the start, and then at the last check that was completed. */
  let checked = { wall: wall(), monotonic: monotonic() };
  let unsavedRunMs = 0;

  const hasStepped = (now = wall(), monotonicNow = monotonic()): boolean =>
    Math.abs(now - checked.wall - (monotonicNow - checked.monotonic)) > MAX_CLOCK_SKEW_MS;

  async function check(): Promise<void> {
    const stored = await store.readClock();
    const [now, monotonicNow] = [wall(), monotonic()];
    const ranMs = unsavedRunMs + monotonicNow - checked.monotonic;
    let next = stored;
    // Stores with no record were just made, restored or upgraded, by a clock that nothing confirms.
    if (stored === null || hasStepped(now, monotonicNow) || !followsOn(stored, now)) {
      next = record = { seenAt: now, pauseLeftMs: PAUSE_MS };
      if (stored !== null) {
        log.warn(
          { last_seen: toRfc3339(stored.seenAt) },
          'the clock jumped or the server was down for long; nothing expired is erased for a day',
        );
      }
    } else if (now - stored.seenAt >= SAVE_EVERY_MS) {
      // The lesser, so that neither a downtime counts nor the same minutes on several instances.
      const passedMs = Math.floor(Math.min(ranMs, now - stored.seenAt));
      next = { seenAt: now, pauseLeftMs: Math.max(0, stored.pauseLeftMs - passedMs) };
    }
    if (next !== null && next !== stored) await store.writeClock(next);
    unsavedRunMs = next === stored ? ranMs : 0;
    [record, checked] = [next, { wall: now, monotonic: monotonicNow }];
    pauseLeft.set((record?.pauseLeftMs ?? 0) / SECOND_MS);
  }

  return { check, mayErase: () => isClockConfirmed(record, wall()) && !hasStepped() };
}

const guards = new Set<ReturnType<typeof createClockGuard>>();
let latestCheck: Promise<unknown> = Promise.resolve();

/** Makes `mayEraseExpired` in this thread follow the stored record. A server calls it before it starts any job. */
export function guardClock(store: ClockStore): Stoppable {
  const guard = createClockGuard(store, Date.now, monotonicClock);
  guards.add(guard);
  const checking = repeat('check the clock', MINUTE_MS, () => {
    const check = guard.check();
    latestCheck = Promise.allSettled([latestCheck, check]).then(() => undefined);
    return check;
  });
  return {
    async stop() {
      await checking.stop();
      guards.delete(guard);
    },
  };
}

/** Erasing counts as paused until the stored record has been read, so a job that starts with the server waits for that. */
export function untilClockChecked(): Promise<unknown> {
  return latestCheck;
}

/** Whatever erases data because its time has passed asks this first. */
export function mayEraseExpired(): boolean {
  return [...guards].every((guard) => guard.mayErase());
}
