import { authorize, fieldProblem, type AccountCaller } from '@shorthop/contracts';
import { keepingAnOwner, withAccounts, type MemberParts } from './members';
import { roleIn, withoutMember, type Workspace } from './workspace';
import type { WorkspaceChange } from './workspaces';

async function hasOtherMembers(
  { accounts }: MemberParts,
  workspace: Workspace,
  accountId: string,
): Promise<boolean> {
  return (await withAccounts(accounts, withoutMember(workspace, accountId))).length > 0;
}

/** Empty if the workspace needs no other owner: it goes with the account, or its owner could not name one. */
async function handOver(
  parts: MemberParts,
  workspace: Workspace,
  accountId: string,
): Promise<WorkspaceChange> {
  const isInUse = workspace.deletedAt === null && !workspace.isSuspended;
  if (!isInUse || !(await hasOtherMembers(parts, workspace, accountId))) return {};
  return keepingAnOwner(parts.accounts, workspace, withoutMember(workspace, accountId));
}

/**
 * Goes before an account is deleted. It gives up the workspaces that the account owns with others, or throws if one has
 * no other owner. Its remaining memberships end afterwards, with the sync of its links.
 */
export async function leaveBeforeDeletion(
  parts: MemberParts,
  caller: AccountCaller,
  moveLinksTo: string | undefined,
): Promise<void> {
  const all = await parts.workspaces.listOf(caller.id);
  if (moveLinksTo !== undefined) {
    authorize(caller, 'create', moveLinksTo, 'move_links_to');
    const target = all.find(({ id }) => id === moveLinksTo);
    if (!target || !(await hasOtherMembers(parts, target, caller.id)))
      throw fieldProblem(
        'invalid_request',
        'move_links_to',
        'has no other members, so it is deleted with your account',
      );
  }
  const owned = all.filter((workspace) => roleIn(workspace, caller.id) === 'owner');
  // All are checked before any is left, so that a refusal changes nothing.
  for (const workspace of owned) await handOver(parts, workspace, caller.id);
  for (const { id } of owned)
    await parts.workspaces.change(id, (current) => handOver(parts, current, caller.id));
}
