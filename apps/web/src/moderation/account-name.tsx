import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { isProblem } from '../api/api-error';
import { api } from '../api/client';

export function useAccount(id: string): { name: string; isGone: boolean } {
  const { data, error } = useQuery({
    queryKey: ['getUser', id],
    queryFn: () => api.getUser({ id }),
    staleTime: Infinity,
  });
  const isGone = isProblem(error, 'not_found');
  return { name: data?.email ?? (isGone ? 'a deleted account' : 'an account'), isGone };
}

export function AccountName({ id }: { id: string }): ReactNode {
  return useAccount(id).name;
}
