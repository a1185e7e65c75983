import type { Membership, OwnerUpdate, WorkspaceRole, WorkspaceView } from '@shorthop/contracts';
import { DAY_MS, toRfc3339 } from '@shorthop/platform';
import type { Account } from '../accounts/account';

/** How long a deleted workspace can be restored. */
export const RESTORABLE_MS = 30 * DAY_MS;

export interface Member {
  accountId: string;
  role: WorkspaceRole;
}

/** The members are part of the record, so that one compare-and-set both checks for another owner and removes one. */
export interface Workspace {
  id: string;
  name: string;
  /** From `sortKeyOf`. */
  sortKey: string;
  /** In the order in which they joined. */
  members: Member[];
  /** Seconds, or null for never. */
  defaultTtl: number | null | 'instance';
  createdAt: number;
  deletedAt: number | null;
  /** It can no longer be restored, and stays in the store only until its links are erased. */
  isErased: boolean;
  /** By an administrator, as a whole. */
  isSuspended: boolean;
  /** Its only member's account was suspended. Others leaving a suspended member behind does not set this. */
  isSoleMemberSuspended: boolean;
  /** What an administrator last did to it. */
  moderation: OwnerUpdate['moderation'];
  /** Rises with each change. */
  revision: number;
  /** True until shortening knows of the latest change. */
  linksBehind: boolean;
}

export function sortKeyOf({ name, id }: Pick<Workspace, 'name' | 'id'>): string {
  return `${name.toLowerCase()}\n${id}`;
}

export function newWorkspace(id: string, name: string, ownerId: string, createdAt: number): Workspace {
  return {
    id,
    name,
    sortKey: sortKeyOf({ name, id }),
    members: [{ accountId: ownerId, role: 'owner' }],
    defaultTtl: 'instance',
    createdAt,
    deletedAt: null,
    isErased: false,
    isSuspended: false,
    isSoleMemberSuspended: false,
    moderation: null,
    revision: 1,
    linksBehind: true,
  };
}

/** It is not stored, but follows from the account. */
export function personalWorkspaceOf({ id, createdAt, defaultTtl = 'instance' }: Account): Workspace {
  return { ...newWorkspace(id, 'Personal', id, createdAt), defaultTtl };
}

export function roleIn({ members }: Workspace, accountId: string): WorkspaceRole | undefined {
  return members.find((member) => member.accountId === accountId)?.role;
}

export function withoutMember({ members }: Workspace, accountId: string): Member[] {
  return members.filter((member) => member.accountId !== accountId);
}

/** The account's memberships among these workspaces, as a caller carries them. */
export function membershipsIn(workspaces: Workspace[], accountId: string): Membership[] {
  return workspaces.flatMap((workspace) => {
    const { id, defaultTtl, isSuspended } = workspace;
    const role = roleIn(workspace, accountId);
    if (role === undefined) return [];
    return {
      id,
      role,
      ...(defaultTtl !== 'instance' && { ttl: defaultTtl }),
      ...(isSuspended && { isSuspended }),
    };
  });
}

/** What members and administrators both see. */
export function summaryOf(
  workspace: Workspace,
): Pick<WorkspaceView, 'id' | 'name' | 'members' | 'suspended' | 'created_at' | 'erase_at'> {
  const { id, name, members, isSuspended, createdAt, deletedAt } = workspace;
  return {
    id,
    name,
    members: members.length,
    suspended: isSuspended,
    created_at: toRfc3339(createdAt),
    erase_at: deletedAt === null ? null : toRfc3339(deletedAt + RESTORABLE_MS),
  };
}

export function workspaceViewOf(
  workspace: Workspace,
  accountId: string,
  instanceTtl: number | null,
): WorkspaceView {
  const { id, defaultTtl } = workspace;
  return {
    ...summaryOf(workspace),
    role: roleIn(workspace, accountId) ?? 'viewer',
    personal: id === accountId,
    default_ttl: defaultTtl === 'instance' ? instanceTtl : defaultTtl,
    default_ttl_inherited: defaultTtl === 'instance',
  };
}
