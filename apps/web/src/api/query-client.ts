import { QueryClient } from '@tanstack/react-query';
import { problemOf } from './api-error';

export const SESSION_KEY = 'session';

export const queryClient = new QueryClient({
  defaultOptions: {
    queries: {
      // What no page shows is dropped at once, so nothing of one account is left for the next.
      gcTime: 0,
      // A Shorthop on this machine answers while the browser thinks itself offline.
      networkMode: 'always',
      retry: (failures, error) => failures < 1 && (problemOf(error)?.status ?? 500) >= 500,
    },
    mutations: { gcTime: 0, networkMode: 'always' },
  },
});

export function refreshSession(): Promise<void> {
  return queryClient.refetchQueries({ queryKey: [SESSION_KEY] });
}
