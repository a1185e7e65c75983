import type { UserView } from '@shorthop/contracts';
import { useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { call } from '../api/client';

/** An account's address; its id while that loads, or once the account is gone. */
export function AccountName({ id }: { id: string }): ReactNode {
  const { data } = useQuery({
    queryKey: ['user', id],
    queryFn: () => call<UserView>('GET', `/users/${id}`),
    staleTime: Infinity,
  });
  return data?.email ?? id;
}
