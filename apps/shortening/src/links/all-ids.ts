import { Problem } from '@shorthop/contracts';
import type { LinkFilter, LinkStore, ListedId } from '@shorthop/links';
import { currentRequester, letOthersRun, monotonicClock, SECOND_MS } from '@shorthop/platform';

const IDS_PER_PAGE = 2000;
const DEADLINE_MS = 8 * SECOND_MS;

export function tooManyLinks(): Problem {
  return new Problem(
    'query_too_large',
    'This query covers too many links to answer in time. Narrow it with a `domain`, or with a rarer `tag`.',
  );
}

/** Every link that a filter matches, in pages, between which other calls get their turn. */
export async function* allIds(store: LinkStore, filter: LinkFilter): AsyncIterable<ListedId[]> {
  const giveUpAt = monotonicClock() + DEADLINE_MS;
  for (let cursor: string | undefined; ;) {
    const { links, nextCursor } = await store.listIds({ ...filter, cursor, limit: IDS_PER_PAGE });
    yield links;
    if (nextCursor === null) return;
    cursor = nextCursor;
    await letOthersRun();
    currentRequester().signal?.throwIfAborted();
    if (monotonicClock() > giveUpAt) throw tooManyLinks();
  }
}
