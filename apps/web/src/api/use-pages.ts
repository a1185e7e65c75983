import { useInfiniteQuery, type InfiniteData, type UseInfiniteQueryResult } from '@tanstack/react-query';
import { call, type Query } from './client';

export interface Page {
  next_cursor: string | null;
}

export type Pages<Answer> = UseInfiniteQueryResult<InfiniteData<Answer>>;

/** A list that the API gives page by page, cached under its path. */
export function usePages<Answer extends Page>(path: string, query: Query = {}): Pages<Answer> {
  return useInfiniteQuery({
    queryKey: [path, query],
    queryFn: ({ pageParam, signal }) =>
      call<Answer>('GET', path, { query: { ...query, cursor: pageParam }, signal }),
    initialPageParam: '',
    getNextPageParam: (page) => page.next_cursor,
    refetchOnWindowFocus: false,
  });
}
