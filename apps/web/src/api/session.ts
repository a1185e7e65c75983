import type { InstanceView, UserView } from '@shorthop/contracts';
import { useSuspenseQuery } from '@tanstack/react-query';
import { call } from './client';
import { SESSION_KEY } from './query-client';

export interface Session {
  instance: InstanceView;
  user: UserView | null;
}

export async function readSession(): Promise<Session> {
  const instance = await call<InstanceView>('GET', '/instance');
  return { instance, user: instance.signed_in ? await call<UserView>('GET', '/users/me') : null };
}

export function useSession(): Session {
  return useSuspenseQuery({
    queryKey: [SESSION_KEY],
    queryFn: readSession,
    refetchOnMount: false,
    gcTime: Infinity,
  }).data;
}
