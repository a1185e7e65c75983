import type { EventFeed, FeedEvent } from '@shorthop/links';
import { MINUTE_MS, monotonicClock, SECOND_MS, type Clock } from '@shorthop/platform';

/**
 * Where writes can commit late, each stretch of the feed is read again after each of these times. The short ones keep
 * a late event from waiting long. The last is far past the deadline of a write, and is what incremental backups allow.
 */
const REREAD_AFTER_MS = [0.2 * SECOND_MS, 4 * SECOND_MS, MINUTE_MS];
/**
 * Those times pass only while the store answers: a frozen server still makes the write that it had stamped, however
 * much later it wakes. So a round that fails counts for nothing, and a slow one for this much at most.
 */
const MAX_ROUND_MS = SECOND_MS;

interface FollowerParts {
  feed: EventFeed;
  /** Gets each event at least once. */
  take: (events: FeedEvent[]) => Promise<void>;
  /** Gets a position up to which no event will be read again, and the time of day at which the feed stood there. */
  settle: (position: number, at: number) => Promise<void>;
  clock: Clock;
  monotonic?: Clock;
}

/** Reads what is new. Call it again and again. */
export type FollowFeed = (stopping: AbortSignal) => Promise<void>;

function followInOrder({ feed, take, settle, clock }: FollowerParts, start: number): FollowFeed {
  let position = start;
  return async (stopping) => {
    for await (const events of feed.eventsAfter(position)) {
      await take(events);
      position = events.at(-1)?.position ?? position;
      await settle(position, clock());
      if (stopping.aborted) return;
    }
  };
}

async function followWithRereads(parts: FollowerParts, start: number): Promise<FollowFeed> {
  const { feed, take, settle, clock, monotonic = monotonicClock } = parts;
  let answeredMs = 0;
  /** When the last round began. Null if it failed. */
  let lastRoundAt: number | null = monotonic();
  const takeMark = async (): Promise<{ position: number; at: number; answeredMs: number }> => ({
    position: await feed.mark(),
    at: clock(),
    answeredMs,
  });
  const first = await takeMark();
  const readers = REREAD_AFTER_MS.map((waitMs) => ({ waitMs, from: start, mark: first }));

  async function readWhatIsDue(stopping: AbortSignal): Promise<void> {
    for (const reader of readers) {
      if (answeredMs - reader.mark.answeredMs < reader.waitMs) continue;
      const nextMark = await takeMark();
      for await (const events of feed.eventsAfter(reader.from)) {
        await take(events);
        if (stopping.aborted) return;
      }
      // This read began `waitMs` after the mark, so it saw each write before the mark that took no longer than that.
      if (reader === readers.at(-1)) await settle(reader.mark.position, reader.mark.at);
      [reader.from, reader.mark] = [reader.mark.position, nextMark];
    }
  }

  return async (stopping) => {
    const now = monotonic();
    if (lastRoundAt !== null) answeredMs += Math.min(now - lastRoundAt, MAX_ROUND_MS);
    try {
      await readWhatIsDue(stopping);
      lastRoundAt = now;
    } catch (error) {
      lastRoundAt = null;
      throw error;
    }
  };
}

export async function followFeed(parts: FollowerParts, start: number): Promise<FollowFeed> {
  return parts.feed.hasLateCommits ? followWithRereads(parts, start) : followInOrder(parts, start);
}
