import type { Tag } from '@shorthop/client';
import { useQuery, type UseQueryResult } from '@tanstack/react-query';
import { api } from '../api/client';
import { useWorkspace } from '../workspaces/current-workspace';

export function useTags(): UseQueryResult<Tag[]> {
  const workspace = useWorkspace().id;
  return useQuery({
    queryKey: ['listTags', workspace],
    queryFn: async ({ signal }) => (await api.listTags({ workspace }, { signal })).tags,
  });
}
