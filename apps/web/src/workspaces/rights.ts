import type { Workspace } from '@shorthop/client';

/** Whether to offer changing links, and exporting them, since an export holds password hashes. */
export function canEdit(workspace?: Workspace): boolean {
  return workspace !== undefined && workspace.role !== 'viewer' && !workspace.suspended;
}

/** Whether to offer changing the workspace and its members, and moving links out of it. */
export function canManage(workspace?: Workspace): boolean {
  return canEdit(workspace) && workspace?.role === 'owner';
}

/** Where links of `source` can be moved to. */
export function moveTargets(source: Workspace | undefined, all: Workspace[]): Workspace[] {
  return canManage(source) ? all.filter((target) => target.id !== source?.id && canEdit(target)) : [];
}
