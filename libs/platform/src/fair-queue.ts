import { LRUCache } from 'lru-cache';
import { UnavailableError } from './errors';
import { monotonicClock } from './monotonic-clock';
import { CallerGoneError, type Requester } from './requester';
import { MINUTE_MS } from './time';

interface FairQueueOptions {
  /** What a refusal says is unavailable. */
  name: string;
  concurrency: number;
  concurrencyPerRequester?: number;
  /** Past this many waiting jobs, the requester with the most of them loses its newest. */
  maxWaiting: number;
}

interface Job {
  start(): void;
  reject(error: Error): void;
}

interface Share {
  key: string;
  running: number;
  waiting: Job[];
}

type FairQueue = <T>(requester: Requester, work: () => T | Promise<T>) => Promise<T>;

const USAGE_HALF_LIFE_MS = MINUTE_MS;
const MAX_REMEMBERED = 10_000;

/** How long each requester's jobs have run lately. */
function createUsage(): { of(key: string): number; add(key: string, ms: number): void } {
  const usages = new LRUCache<string, { ms: number; at: number }>({ max: MAX_REMEMBERED });
  function of(key: string): number {
    const usage = usages.peek(key);
    return usage ? usage.ms * 0.5 ** ((monotonicClock() - usage.at) / USAGE_HALF_LIFE_MS) : 0;
  }
  return { of, add: (key, ms) => void usages.set(key, { ms: of(key) + ms, at: monotonicClock() }) };
}

/**
 * Limits how many jobs run at once. The requester who has asked for least lately goes next, so an occasional caller
 * waits only for the jobs that are running, however many others have queued. A job whose requester has gone never starts.
 */
export function createFairQueue(options: FairQueueOptions): FairQueue {
  const { name, concurrency, concurrencyPerRequester = concurrency, maxWaiting } = options;
  const shares = new Map<string, Share>();
  const usage = createUsage();
  // Made once, since stack traces would be much of the cost of a flood.
  const full = new UnavailableError(name);
  let running = 0;
  let waiting = 0;
  let lastJobMs = 0;

  // Waiting jobs count too, or a burst from a new address would go ahead of everyone who has run a job before.
  const demandOf = (share: Share): number => usage.of(share.key) + share.waiting.length * lastJobMs;
  const byDemand = (a: Share, b: Share): number => demandOf(a) - demandOf(b);

  function forgetIfIdle(share: Share): void {
    if (share.running === 0 && share.waiting.length === 0) shares.delete(share.key);
  }

  function startNext(): void {
    if (running >= concurrency || waiting === 0) return;
    let next: Share | undefined;
    for (const share of shares.values()) {
      const mayStart = share.waiting.length > 0 && share.running < concurrencyPerRequester;
      if (mayStart && (!next || byDemand(share, next) < 0)) next = share;
    }
    next?.waiting[0]?.start();
  }

  function shedOne(): void {
    const greediest = [...shares.values()].reduce((most, share) =>
      (share.waiting.length - most.waiting.length || byDemand(share, most)) >= 0 ? share : most,
    );
    greediest.waiting.at(-1)?.reject(full);
  }

  function waitForTurn(share: Share, signal: AbortSignal | undefined): Promise<void> {
    return new Promise((resolve, reject) => {
      const onGone = (): void => job.reject(new CallerGoneError());
      const leaveQueue = (): void => {
        signal?.removeEventListener('abort', onGone);
        share.waiting.splice(share.waiting.indexOf(job), 1);
        waiting -= 1;
      };
      const job: Job = {
        start() {
          leaveQueue();
          share.running += 1;
          running += 1;
          resolve();
        },
        reject(error) {
          leaveQueue();
          forgetIfIdle(share);
          reject(error);
        },
      };
      signal?.addEventListener('abort', onGone);
      share.waiting.push(job);
      waiting += 1;
      startNext();
      if (waiting > maxWaiting) shedOne();
    });
  }

  return async ({ key, signal }, work) => {
    if (signal?.aborted) throw new CallerGoneError();
    const share = shares.get(key) ?? { key, running: 0, waiting: [] };
    shares.set(key, share);
    await waitForTurn(share, signal);
    const startedAt = monotonicClock();
    try {
      return await work();
    } finally {
      lastJobMs = monotonicClock() - startedAt;
      usage.add(key, lastJobMs);
      share.running -= 1;
      running -= 1;
      forgetIfIdle(share);
      startNext();
    }
  };
}
