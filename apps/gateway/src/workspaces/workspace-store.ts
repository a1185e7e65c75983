import type { Workspace } from './workspace';

export interface WorkspaceStore {
  add(workspace: Workspace): Promise<void>;
  findById(id: string): Promise<Workspace | null>;
  /** Those that have this member, deleted ones too, in order of `sortKey`. */
  listOf(accountId: string): Promise<Workspace[]>;
  /** Those whose name, in lower case, holds `text`, in order of `sortKey`. */
  search(text: string, afterSortKey: string, limit: number): Promise<Workspace[]>;
  /** False if the workspace is gone, or no longer at `fromRevision`. */
  replace(workspace: Workspace, fromRevision: number): Promise<boolean>;
  /** Those that have `linksBehind` set, in order of id. */
  listBehind(afterId: string, limit: number): Promise<Workspace[]>;
  /** Does nothing if the workspace has changed since `revision`. */
  markCaughtUp(id: string, revision: number): Promise<void>;
  /** Those that were deleted by this time, and do not have `isErased` set yet. */
  listDeletedBy(time: number, limit: number): Promise<Workspace[]>;
  remove(id: string): Promise<void>;
}
