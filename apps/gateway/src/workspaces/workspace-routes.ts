import { randomUUID } from 'node:crypto';
import { authorize, fieldProblem, membershipOf, operations, type AccountCaller } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Clock } from '@shorthop/platform';
import type { Router } from 'express';
import { noSuchAccount } from '../accounts/accounts';
import { checkRoom, startUsingWorkspaces, type MemberParts } from './members';
import { newWorkspace, personalWorkspaceOf, roleIn, workspaceViewOf, type Workspace } from './workspace';
import type { WorkspaceStore } from './workspace-store';
import { authorizeIn, refuseIfPersonal } from './workspaces';

interface WorkspaceRouteParts extends MemberParts {
  store: WorkspaceStore;
  defaultTtlSeconds: number | null;
  clock: Clock;
}

async function listFor(
  { accounts, workspaces }: MemberParts,
  caller: AccountCaller,
  isDeleted: boolean,
): Promise<Workspace[]> {
  if (isDeleted) {
    authorize(caller, 'manageAccount', null);
    const all = await workspaces.listOf(caller.id);
    return all.filter(
      (workspace) => workspace.deletedAt !== null && roleIn(workspace, caller.id) === 'owner',
    );
  }
  const account = await accounts.findById(caller.id);
  if (!account) throw noSuchAccount();
  return (await workspaces.openTo(account)).filter(({ id }) => membershipOf(caller, id));
}

/** The deleted workspace, if the caller is one of its members. A caller carries no roles in those. */
async function findDeleted(
  { workspaces }: MemberParts,
  caller: AccountCaller,
  id: string,
): Promise<Workspace | null> {
  const workspace = await workspaces.findById(id);
  return workspace && workspace.deletedAt !== null && roleIn(workspace, caller.id) ? workspace : null;
}

export function serveWorkspaces(router: Router, parts: WorkspaceRouteParts): void {
  const { accounts, workspaces, store, ownerSync, defaultTtlSeconds, clock } = parts;

  route(router, operations.createWorkspace, async ({ caller, body: { name, default_ttl = 'instance' } }) => {
    await checkRoom(workspaces, caller.id, 1);
    await startUsingWorkspaces(parts, caller.id);
    const workspace = { ...newWorkspace(randomUUID(), name, caller.id, clock()), defaultTtl: default_ttl };
    await store.add(workspace);
    // Counted again, so that calls at the same moment cannot pass the limit together.
    await checkRoom(workspaces, caller.id, 0).catch(async (error: unknown) => {
      await store.remove(workspace.id);
      throw error;
    });
    return { status: 201, body: workspaceViewOf(workspace, caller.id, defaultTtlSeconds) };
  });

  route(router, operations.listWorkspaces, async ({ caller, query }) => {
    const listed = await listFor(parts, caller, query.deleted);
    const views = listed.map((workspace) => workspaceViewOf(workspace, caller.id, defaultTtlSeconds));
    return { status: 200, body: { workspaces: views } };
  });

  route(router, operations.editWorkspace, async ({ caller, params: { id }, body: { name, default_ttl } }) => {
    if (name !== undefined) refuseIfPersonal(caller, id, 'renamed');
    const lifetime = default_ttl === undefined ? {} : { defaultTtl: default_ttl };
    const workspace =
      id === caller.id
        ? personalWorkspaceOf(await accounts.change(id, () => lifetime))
        : await workspaces.changeAs(caller, 'manageWorkspace', id, (current) => ({
            name: name ?? current.name,
            ...lifetime,
          }));
    return { status: 200, body: workspaceViewOf(workspace, caller.id, defaultTtlSeconds) };
  });

  route(router, operations.deleteWorkspace, async ({ caller, params: { id }, body }) => {
    refuseIfPersonal(caller, id, 'deleted');
    // One that is deleted already is accepted, so that a retry succeeds.
    if (!(await findDeleted(parts, caller, id))) authorize(caller, 'manageWorkspace', id);
    const workspace = await workspaces.change(id, (current) => {
      authorizeIn(caller, 'manageWorkspace', current);
      if (body.name.normalize() === current.name.normalize())
        return { deletedAt: current.deletedAt ?? clock() };
      throw fieldProblem('invalid_request', 'name', 'is not the name of this workspace');
    });
    return { status: (await ownerSync.pushWorkspace(workspace)) ? 204 : 202 } as const;
  });

  route(router, operations.restoreWorkspace, async ({ caller, params: { id } }) => {
    refuseIfPersonal(caller, id, 'deleted');
    if (!(await findDeleted(parts, caller, id))) authorize(caller, 'manageWorkspace', id);
    const workspace = await workspaces.change(id, (current) => {
      authorizeIn(caller, 'manageWorkspace', current);
      return { deletedAt: null };
    });
    const status = (await ownerSync.pushWorkspace(workspace)) ? 200 : 202;
    return { status, body: workspaceViewOf(workspace, caller.id, defaultTtlSeconds) };
  });
}
