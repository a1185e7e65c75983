import type { Workspace } from '@shorthop/client';
import { createContext, use, useLayoutEffect, useMemo } from 'react';
import { useSearchParams } from 'wouter';
import { navigate } from 'wouter/use-browser-location';
import type { Account } from '../api/session';
import { useStore } from '../ui/store';
import { createTabStore } from '../ui/tab-store';
import { moveTargets } from './rights';

const LAST_USED_KEY = 'last-workspace';

interface Workspaces {
  /** The account's workspaces, the personal one first. */
  all: Workspace[];
  /** Not among `all` if the account is no member of it. It then allows nothing. */
  current: Workspace;
}

/** Null while nobody is signed in. */
export const WorkspacesContext = createContext<Workspaces | null>(null);

export function useWorkspaces(): Workspaces {
  const workspaces = use(WorkspacesContext);
  if (!workspaces) throw new Error('This part of the app needs an account.');
  return workspaces;
}

/** The workspace that this tab shows. Give its id to every call that names no link, and put it in the query's key. */
export function useWorkspace(): Workspace {
  return useWorkspaces().current;
}

/** For the parts that also work without an account. */
export function useWorkspaceIfSignedIn(): Workspace | undefined {
  return use(WorkspacesContext)?.current;
}

/** Undefined for an anonymous link, and for one that an administrator reads from outside its workspace. */
export function useWorkspaceOf({ owner_id }: { owner_id: string | null }): Workspace | undefined {
  return use(WorkspacesContext)?.all.find(({ id }) => id === owner_id);
}

export function useCanMove(link: { owner_id: string | null }): boolean {
  return moveTargets(useWorkspaceOf(link), use(WorkspacesContext)?.all ?? []).length > 0;
}

export function pageIn(workspace: string, path = '/app/links'): string {
  return `${path}?${new URLSearchParams({ workspace }).toString()}`;
}

export function openWorkspace(id: string, path?: string): void {
  navigate(pageIn(id, path));
}

const shownInTab = createTabStore<{ accountId: string; id: string } | null>('workspace', null);

/** Changes the tab's workspace and stays on the page. */
export function followWorkspace(id: string): void {
  const shown = shownInTab.get();
  if (shown && shown.id !== id) shownInTab.set({ ...shown, id });
}

function withStorage<Result>(work: (storage: Storage) => Result): Result | undefined {
  try {
    return work(localStorage);
  } catch {
    // A browser that blocks storage starts each tab in the personal workspace.
    return undefined;
  }
}

function lastUsedBy({ id, workspaces }: Account): string {
  const lastId = withStorage((storage) => storage.getItem(LAST_USED_KEY));
  return workspaces.find((workspace) => workspace.id === lastId)?.id ?? id;
}

/** Stands for a workspace that is out of reach, so that calls are refused instead of going to another one. */
function unavailable(id: string): Workspace {
  return {
    id,
    name: 'No access',
    role: 'viewer',
    personal: false,
    members: 0,
    suspended: false,
    default_ttl: null,
    default_ttl_inherited: true,
    created_at: '',
    erase_at: null,
  };
}

/** The address decides, then what this tab showed last. A new tab starts where this browser worked last. */
export function useTabWorkspaces(account: Account | null): Workspaces | null {
  const named = useSearchParams()[0].get('workspace');
  const shown = useStore(shownInTab);
  const accountId = account?.id;
  const id = account && (named || (shown?.accountId === account.id ? shown.id : lastUsedBy(account)));

  useLayoutEffect(() => {
    if (!accountId || !id) return;
    shownInTab.set({ accountId, id });
    withStorage((storage) => storage.setItem(LAST_USED_KEY, id));
  }, [accountId, id]);

  const all = account?.workspaces;
  return useMemo(
    () => (all && id ? { all, current: all.find((each) => each.id === id) ?? unavailable(id) } : null),
    [all, id],
  );
}
