import { keepPreviousData, useInfiniteQuery, useQueryClient, type InfiniteData } from '@tanstack/react-query';
import type { Pages } from '../api/use-list';
import { pollInterval, timed } from './polling';
import { queryOf, type Selection } from './selection';
import type { Source } from './use-statistics';

const FIRST_PAGE_ROWS = 10;
const LATER_PAGE_ROWS = 50;

export type ListSource<Page> = Source<Page, { cursor: string; limit: number }>;

export interface LiveList<Page> {
  pages: Pages<Page>;
  /** False once a second page is shown, so that rows hold still while they are read. */
  isLive: boolean;
  backToFirstPage: () => void;
}

export function useLiveList<Page extends { next_cursor: string | null }>(
  selection: Selection,
  { key, read }: ListSource<Page>,
): LiveList<Page> {
  const queryClient = useQueryClient();
  const queryKey = [...key, selection.filters, selection.range];
  const pages = useInfiniteQuery({
    queryKey,
    queryFn: ({ pageParam: cursor, signal }) =>
      timed(
        read({ ...queryOf(selection), cursor, limit: cursor ? LATER_PAGE_ROWS : FIRST_PAGE_ROWS }, signal),
      ),
    initialPageParam: '',
    getNextPageParam: ({ next_cursor }) => next_cursor,
    placeholderData: keepPreviousData,
    refetchOnWindowFocus: false,
    refetchInterval: ({ state: { data, error } }) =>
      (data?.pages.length ?? 1) === 1 && pollInterval(error, data?.pages[0]?.tookMs),
  });

  function backToFirstPage(): void {
    queryClient.setQueryData<InfiniteData<Page>>(
      queryKey,
      (data) => data && { pages: data.pages.slice(0, 1), pageParams: [''] },
    );
    void pages.refetch();
  }

  return { pages, isLive: (pages.data?.pages.length ?? 1) === 1, backToFirstPage };
}
