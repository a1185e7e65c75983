const MAX_ITEMS = 100;
/** So that a call which is stuck holds up nobody for long. */
const MAX_WAIT_MS = 100;

interface Batch<Item, Result> {
  items: Item[];
  results: Promise<Result[]>;
}

function endOrTimeout(call: Promise<unknown>): Promise<unknown> {
  let timer: NodeJS.Timeout | undefined;
  const timeout = new Promise((resolve) => (timer = setTimeout(resolve, MAX_WAIT_MS)));
  return Promise.race([Promise.allSettled([call]), timeout]).finally(() => clearTimeout(timer));
}

/**
 * Callers that come while a call is under way share the next one, so a burst costs the server a few calls. Nobody
 * joins a call that has started, since it may have missed a write. `call` answers in the order of its items.
 */
export function shareCalls<Item, Result>(
  call: (items: Item[]) => Promise<Result[]>,
): (item: Item) => Promise<Result> {
  let latest: Promise<unknown> = Promise.resolve();
  let open: Batch<Item, Result> | null = null;

  function openBatch(): Batch<Item, Result> {
    const items: Item[] = [];
    const results = endOrTimeout(latest).then(() => {
      if (open?.items === items) open = null;
      return call(items);
    });
    latest = results;
    return { items, results };
  }

  return async (item) => {
    if (!open || open.items.length >= MAX_ITEMS) open = openBatch();
    const { items, results } = open;
    const index = items.push(item) - 1;
    return (await results)[index] as Result;
  };
}
