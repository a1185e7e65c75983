import { authorize, Problem, type AccountCaller, type Action } from '@shorthop/contracts';
import type { Clock } from '@shorthop/platform';
import type { Account } from '../accounts/account';
import { membershipsIn, personalWorkspaceOf, sortKeyOf, type Workspace } from './workspace';
import type { WorkspaceStore } from './workspace-store';

export type WorkspaceChange = Partial<
  Omit<Workspace, 'id' | 'sortKey' | 'createdAt' | 'revision' | 'linksBehind'>
>;
type Decide = (current: Workspace) => WorkspaceChange | Promise<WorkspaceChange>;

export const noSuchWorkspace = (): Problem => new Problem('not_found', 'There is no workspace with this id.');

export function refuseIfPersonal(caller: AccountCaller, workspaceId: string, what: string): void {
  if (workspaceId !== caller.id) return;
  throw new Problem(
    'forbidden',
    `Your personal workspace cannot be ${what}. Make another, and move links to it.`,
  );
}

/** Judges by this record, and not by the roles that the caller had when the call began. */
export function authorizeIn(caller: AccountCaller, action: Action, workspace: Workspace): void {
  authorize({ ...caller, workspaces: membershipsIn([workspace], caller.id) }, action, workspace.id);
}

export type Workspaces = ReturnType<typeof createWorkspaces>;

export function createWorkspaces(store: WorkspaceStore, clock: Clock) {
  /** Deleted ones too, until they are erased. */
  async function findById(id: string): Promise<Workspace | null> {
    const workspace = await store.findById(id);
    return workspace?.isErased ? null : workspace;
  }

  /** Those that are not personal, by name. Deleted ones too, until they are erased. */
  async function listOf(accountId: string): Promise<Workspace[]> {
    return (await store.listOf(accountId)).filter(({ isErased }) => !isErased);
  }

  /** Calls `decide` again if another write came first. */
  async function change(id: string, decide: Decide): Promise<Workspace> {
    for (;;) {
      const current = await findById(id);
      if (!current) throw noSuchWorkspace();
      const changed = { ...current, ...(await decide(current)) };
      // At least the current time, so that a revision made after a restore is higher than any made before it.
      const revision = Math.max(current.revision + 1, clock());
      const next = { ...changed, sortKey: sortKeyOf(changed), revision, linksBehind: true };
      if (await store.replace(next, current.revision)) return next;
    }
  }

  return {
    findById,
    listOf,
    change,

    /** The workspaces that the account can work in, its personal one first. */
    async openTo(account: Account): Promise<Workspace[]> {
      const shared = account.usesWorkspaces ? await listOf(account.id) : [];
      return [personalWorkspaceOf(account), ...shared.filter(({ deletedAt }) => deletedAt === null)];
    },

    /** Changes a workspace if the caller may do `action`, and still may when the change is written. */
    changeAs(caller: AccountCaller, action: Action, id: string, decide: Decide): Promise<Workspace> {
      // First, so that a stranger does not learn whether the workspace exists.
      authorize(caller, action, id);
      return change(id, (current) => {
        authorizeIn(caller, action, current);
        return decide(current);
      });
    },
  };
}
