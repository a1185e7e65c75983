import { useEffect } from 'react';
import { navigate, usePathname } from 'wouter/use-browser-location';
import { queryClient, SESSION_KEY } from '../api/query-client';
import { useSession, type Account, type Session } from '../api/session';
import { createStore, useStore } from '../ui/store';

const lastShown = createStore<{ user: Account; path: string } | null>(null);

/** The account whose page is shown. It outlasts a session that ends elsewhere, so that typed text stays. */
export function useShownUser(): Account | null {
  const path = usePathname();
  const last = useStore(lastShown);
  const user = useSession().user ?? (last?.path === path ? last.user : null);
  useEffect(() => lastShown.set(user && { user, path }), [user, path]);
  return user;
}

/** Goes to a public page once the session was ended on purpose, with no offer to sign in again. */
export function leaveAccount(path = '/'): void {
  queryClient.setQueryData<Session>([SESSION_KEY], (session) => session && { ...session, user: null });
  lastShown.set(null);
  navigate(path);
}
