import { QueryClient, type QueryFilters } from '@tanstack/react-query';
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

export function signedInId(): string | undefined {
  return queryClient.getQueryData<{ user: { id: string } | null }>([SESSION_KEY])?.user?.id;
}

let currentId: string | undefined;
let lastAccountId: string | undefined;

/** After a sign-in, here or in another tab, the open page loads again. Another account never sees what it held. */
function reloadOnSignIn(): void {
  const id = signedInId();
  if (id === currentId) return;
  currentId = id;
  if (!id) return;
  const previousId = lastAccountId;
  lastAccountId = id;
  const pageData: QueryFilters = { predicate: ({ queryKey }) => queryKey[0] !== SESSION_KEY };
  if (previousId === id) void queryClient.invalidateQueries(pageData);
  else if (previousId) void queryClient.resetQueries(pageData);
}

queryClient.getQueryCache().subscribe(reloadOnSignIn);
