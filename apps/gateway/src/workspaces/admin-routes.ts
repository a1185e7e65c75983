import { fieldProblem, operations, Problem, type AdminWorkspaceView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Clock } from '@shorthop/platform';
import type { Router } from 'express';
import { canSignIn } from '../accounts/account';
import type { Accounts } from '../accounts/accounts';
import { requireAdministrator } from '../admin/require-administrator';
import { activeOwnersAmong, join, memberViewsOf, ownersAmong, type MemberParts } from './members';
import { summaryOf, type Workspace } from './workspace';
import type { WorkspaceStore } from './workspace-store';
import { noSuchWorkspace } from './workspaces';

interface AdminParts extends MemberParts {
  store: WorkspaceStore;
  clock: Clock;
}

async function adminViewOf(accounts: Accounts, workspace: Workspace): Promise<AdminWorkspaceView> {
  const owners = await memberViewsOf(accounts, ownersAmong(workspace.members));
  return { ...summaryOf(workspace), owners, orphaned: !owners.some(({ active }) => active) };
}

/** Up to `limit` workspaces after the sort key `after`: the one with this id, this member's, or those with this in their name. */
async function search(
  { accounts, store }: AdminParts,
  text: string,
  after: string,
  limit: number,
): Promise<Workspace[]> {
  const [workspace, member] = await Promise.all([store.findById(text), accounts.findByEmail(text)]);
  if (workspace) return [workspace];
  if (!member) return store.search(text, after, limit);
  const all = await store.listOf(member.id);
  const start = all.findIndex(({ sortKey }) => sortKey === after) + 1;
  return all.slice(start, start + limit);
}

export function serveWorkspaceAdministration(router: Router, parts: AdminParts): void {
  const { accounts, workspaces, ownerSync, clock } = parts;

  route(router, operations.listAllWorkspaces, async ({ query: { q = '', cursor = '', limit } }) => {
    const after = Buffer.from(cursor, 'base64url').toString();
    const found = await search(parts, q.trim().toLowerCase(), after, limit + 1);
    const last = found.length > limit ? found[limit - 1] : undefined;
    const page = found.slice(0, limit).filter(({ isErased }) => !isErased);
    return {
      status: 200,
      body: {
        workspaces: await Promise.all(page.map((workspace) => adminViewOf(accounts, workspace))),
        next_cursor: last ? Buffer.from(last.sortKey).toString('base64url') : null,
      },
    };
  });

  for (const [operation, action] of [
    [operations.suspendWorkspace, 'suspend_workspace'],
    [operations.unsuspendWorkspace, 'unsuspend_workspace'],
  ] as const) {
    const isSuspended = action === 'suspend_workspace';
    route(router, operation, async ({ caller, params }) => {
      const workspace = await workspaces.change(params.id, (current) =>
        current.isSuspended === isSuspended
          ? {}
          : { isSuspended, moderation: { by: caller.id, at: clock(), action } },
      );
      return { status: (await ownerSync.pushWorkspace(workspace)) ? 204 : 202 } as const;
    });
  }

  route(router, operations.assignWorkspaceOwner, async ({ caller, params, body }) => {
    await requireAdministrator(accounts, caller);
    const [workspace, account] = await Promise.all([
      workspaces.findById(params.id),
      accounts.findByEmail(body.email),
    ]);
    if (!workspace) throw noSuchWorkspace();
    if (!account || !canSignIn(account))
      throw fieldProblem('invalid_request', 'email', 'must belong to an account that can sign in');
    const joined = await join(parts, workspace, account.id, async ({ members }) => {
      // The new owner does not count, so that a retry succeeds.
      if ((await activeOwnersAmong(accounts, members)).some(({ id }) => id !== account.id))
        throw new Problem(
          'has_owner',
          'This workspace has an owner who can sign in. Ask them for an invitation.',
        );
      return { role: 'owner', moderation: { by: caller.id, at: clock(), action: 'assign_owner' } };
    });
    return { status: 200, body: await adminViewOf(accounts, joined) };
  });
}
