import type { Member, Workspace } from '@shorthop/client';
import { queryOptions, type UseQueryOptions } from '@tanstack/react-query';
import { api } from '../api/client';
import { queryClient, refreshSession } from '../api/query-client';
import { toast } from '../ui/toasts';
import { openWorkspace } from './current-workspace';

export function membersQuery(id: string): UseQueryOptions<Member[], Error, Member[], string[]> {
  return queryOptions({
    queryKey: ['listMembers', id],
    queryFn: async () => (await api.listMembers({ id })).members,
  });
}

const LISTS = ['listMembers', 'listInvitations', 'listWorkspaces'];

/** Reloads after a failure too: the answer may have been lost, or another owner was quicker. */
export async function changeWorkspace<Result>(call: Promise<Result>): Promise<Result> {
  try {
    return await call;
  } finally {
    // The session first, since it may take away a list that the new role cannot read.
    await refreshSession();
    for (const name of LISTS) await queryClient.invalidateQueries({ queryKey: [name] });
  }
}

/** For a call that ends the account's access. The page moves on first, so that it asks for nothing more. */
export async function exitWorkspace(accountId: string, call: Promise<unknown>): Promise<void> {
  await call;
  openWorkspace(accountId);
  await refreshSession();
}

export async function restoreWorkspace({ id, name }: Workspace): Promise<void> {
  await changeWorkspace(api.restoreWorkspace({ id }));
  openWorkspace(id);
  toast(`“${name}” is restored.`);
}
