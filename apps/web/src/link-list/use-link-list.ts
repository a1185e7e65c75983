import type { Answer, Link } from '@shorthop/client';
import { keepPreviousData, useInfiniteQuery } from '@tanstack/react-query';
import { useEffect } from 'react';
import { api } from '../api/client';
import type { Pages } from '../api/use-list';
import { queryOf, type Matching } from './filters';

/** Long enough that Back finds the rows still there. */
const KEPT_MS = 10 * 60_000;

export interface LinkList {
  pages: Pages<Answer<'listLinks'>>;
  links: Link[];
  total: number;
  /** Whether `total` means "at least". */
  isCapped: boolean;
}

export function useLinkList(accountId: string, filters: Matching): LinkList {
  const pages = useInfiniteQuery({
    queryKey: ['listLinks', accountId, filters],
    queryFn: ({ pageParam: cursor, signal }) =>
      api.listLinks({ ...queryOf(filters), sort: filters.sort, cursor }, { signal }),
    initialPageParam: '',
    getNextPageParam: ({ next_cursor }) => next_cursor,
    placeholderData: keepPreviousData,
    gcTime: KEPT_MS,
  });
  const { data, error, hasNextPage, isFetching, fetchNextPage } = pages;

  // A search may answer an empty page with a cursor, when it has not looked at everything yet.
  const mustLookFurther = hasNextPage && !error && !isFetching && data?.pages.at(-1)?.links.length === 0;
  useEffect(() => {
    if (mustLookFurther) void fetchNextPage();
  }, [mustLookFurther, fetchNextPage, data]);

  // Sorted by clicks, a link can move from one page to the next between the calls for the two.
  const paged = data?.pages.flatMap((page) => page.links) ?? [];
  const links = [...new Map(paged.map((link) => [link.short_url, link])).values()];
  const { total = 0, total_capped: isCapped = false } = data?.pages[0] ?? {};
  return { pages, links, total, isCapped };
}
