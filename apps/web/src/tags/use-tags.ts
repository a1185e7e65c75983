import type { Tag } from '@shorthop/client';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api } from '../api/client';

export function useTags(): UseQueryResult<Tag[]> {
  return useQuery({
    queryKey: ['listTags'],
    queryFn: async ({ signal }) => (await api.listTags({}, { signal })).tags,
  });
}
