import type { AdminWorkspace } from '@shorthop/client';
import { skipToken, useQuery } from '@tanstack/react-query';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';

/** Null if no shared workspace has this id, and undefined until that is known. */
export function useSharedWorkspace(id: string | null): AdminWorkspace | null | undefined {
  const { data } = useQuery({
    queryKey: ['listAllWorkspaces', 'one', id],
    queryFn: id === null ? skipToken : () => api.listAllWorkspaces({ q: id }),
  });
  return id === null ? null : data && (data.workspaces.find((workspace) => workspace.id === id) ?? null);
}

export function WorkspaceName({ id }: { id: string }): ReactNode {
  const workspace = useSharedWorkspace(id);
  if (!workspace) return workspace === null && '(since erased)';
  return (
    <Link href={`/app/admin?view=workspaces&q=${encodeURIComponent(id)}`}>
      <bdi>{workspace.name}</bdi>
    </Link>
  );
}
