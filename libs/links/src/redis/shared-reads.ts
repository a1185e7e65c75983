import { UnavailableError } from '@shorthop/platform';
import type { LinkId } from '../link-id';

const MAX_RUNNING = 8;
const IDS_A_READ = 500;
const MAX_WAITING = 10;

interface Read<Result> {
  ids: Set<LinkId>;
  result: Promise<Result>;
  start(): void;
}

/**
 * Runs a few reads at a time, and merges the callers that have to wait. A caller joins only a read that has not
 * started, since a running one may have missed a write that was acknowledged before the caller came.
 */
export function shareReads<Result>(
  read: (ids: Set<LinkId>) => Promise<Result>,
): (ids: LinkId[]) => Promise<Result> {
  const waiting: Read<Result>[] = [];
  let running = 0;

  function startNext(): void {
    const next = running < MAX_RUNNING ? waiting.shift() : undefined;
    if (!next) return;
    running += 1;
    next.start();
  }

  function enqueue(): Read<Result> {
    if (waiting.length >= MAX_WAITING) throw new UnavailableError('the link store');
    const ids = new Set<LinkId>();
    let start!: () => void;
    const result = new Promise<void>((resolve) => (start = resolve))
      .then(() => read(ids))
      .finally(() => {
        running -= 1;
        startNext();
      });
    const next = { ids, result, start };
    waiting.push(next);
    return next;
  }

  return async (ids) => {
    const last = waiting.at(-1);
    const joined = last && last.ids.size < IDS_A_READ ? last : enqueue();
    for (const id of ids) joined.ids.add(id);
    startNext();
    return joined.result;
  };
}
