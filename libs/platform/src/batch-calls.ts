import { UnavailableError } from './errors';

interface BatchOptions<Item> {
  /** A batch takes no more items once their sizes add up to this. */
  maxSize?: number;
  sizeOf?: (item: Item) => number;
  /** How many batches run at once. */
  concurrency?: number;
  /** A batch that has waited this long starts regardless, so that a stuck call delays others only briefly. */
  maxWaitMs?: number | null;
  /** Past `maxBatches`, running or waiting, callers get an `UnavailableError` that names `dependency`. */
  bound?: { maxBatches: number; dependency: string };
}

interface Batch<Item, Result> {
  items: Item[];
  size: number;
  results: Promise<Result[]>;
  start(): void;
}

/**
 * Turns a function of many items into a function of one. Callers that arrive in the same turn of the event loop, or
 * while earlier batches run, share one call. Nobody joins a batch that has started, since it may have missed a write.
 * `call` returns its results in the order of its items; if it throws, every caller in the batch gets the error.
 */
export function batchCalls<Item, Result>(
  call: (items: Item[]) => Result[] | Promise<Result[]>,
  { maxSize = 100, sizeOf = () => 1, concurrency = 1, maxWaitMs = 100, bound }: BatchOptions<Item> = {},
): (item: Item) => Promise<Result> {
  const waiting: Batch<Item, Result>[] = [];
  let running = 0;

  function startWaiting(): void {
    while (running < concurrency && waiting.length > 0) waiting[0]?.start();
  }

  function openBatch(): Batch<Item, Result> {
    if (bound && running + waiting.length >= bound.maxBatches) throw new UnavailableError(bound.dependency);
    let onStart!: () => void;
    const batch: Batch<Item, Result> = {
      items: [],
      size: 0,
      results: new Promise<void>((resolve) => (onStart = resolve))
        .then(() => call(batch.items))
        .finally(() => {
          running -= 1;
          setImmediate(startWaiting);
        }),
      start() {
        clearTimeout(timer);
        waiting.splice(waiting.indexOf(batch), 1);
        running += 1;
        onStart();
      },
    };
    const timer = maxWaitMs === null ? undefined : setTimeout(() => batch.start(), maxWaitMs);
    waiting.push(batch);
    setImmediate(startWaiting);
    return batch;
  }

  return async (item) => {
    const last = waiting.at(-1);
    const batch = last && last.size < maxSize ? last : openBatch();
    batch.size += sizeOf(item);
    const index = batch.items.push(item) - 1;
    return (await batch.results)[index] as Result;
  };
}
