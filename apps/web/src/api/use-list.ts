import type { Answer, ListName, Params } from '@shorthop/client';
import { useInfiniteQuery, type InfiniteData, type UseInfiniteQueryResult } from '@tanstack/react-query';
import { api } from './client';

export type Pages<Page> = UseInfiniteQueryResult<InfiniteData<Page>>;

/** A list that the API gives page by page, cached under `[name, params]`. */
export function useList<Name extends ListName>(name: Name, params?: Params<Name>): Pages<Answer<Name>> {
  const readPage = api[name] as (params: object, options: object) => Promise<Answer<Name>>;
  return useInfiniteQuery({
    queryKey: [name, params],
    queryFn: ({ pageParam, signal }) => readPage({ ...params, cursor: pageParam }, { signal }),
    initialPageParam: '',
    getNextPageParam: (page) => (page as { next_cursor: string | null }).next_cursor,
    refetchOnWindowFocus: false,
  });
}
