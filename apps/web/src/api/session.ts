import type { Instance, User, Workspace } from '@shorthop/client';
import { useSuspenseQuery } from '@tanstack/react-query';
import { isProblem } from './api-error';
import { api } from './client';
import { refreshSession, SESSION_KEY } from './query-client';

/** Read together, so that a refused call, which reads the session again, also shows a changed role. */
export type Account = User & { workspaces: Workspace[] };

export interface Session {
  instance: Instance;
  user: Account | null;
}

function unlessSignedOut(error: unknown): null {
  if (isProblem(error, 'unauthorized')) return null;
  throw error;
}

async function readAccount(): Promise<Account> {
  const [user, { workspaces }] = await Promise.all([api.getUser({ id: 'me' }), api.listWorkspaces()]);
  return { ...user, workspaces };
}

export async function readSession(): Promise<Session> {
  const instance = await api.getInstance();
  return {
    instance,
    user: instance.signed_in ? await readAccount().catch(unlessSignedOut) : null,
  };
}

export function useSession(): Session {
  return useSuspenseQuery({
    queryKey: [SESSION_KEY],
    queryFn: readSession,
    refetchOnMount: false,
    gcTime: Infinity,
  }).data;
}

/** Works too if the session has ended already. `leave` runs before the page learns of it, to leave an account's page. */
export async function signOut(leave?: () => void): Promise<void> {
  await api.signOut().catch(async (error: unknown) => {
    if ((await api.getInstance()).signed_in) throw error;
  });
  leave?.();
  await refreshSession();
}
