import { selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { Workspace } from './workspace';
import type { WorkspaceStore } from './workspace-store';

// SQLite cannot index the items of an array, so triggers copy the members to a table of their own.
const COPY_MEMBERS = `
  DELETE FROM workspace_members WHERE workspace_id = NEW.id;
  INSERT INTO workspace_members SELECT value ->> 'accountId', NEW.id FROM json_each(NEW.record, '$.members');`;

export const workspacesTableSql = `
  CREATE TABLE workspaces (
    record TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
    sort_key TEXT NOT NULL AS (record ->> 'sortKey'),
    revision INTEGER NOT NULL AS (record ->> 'revision'),
    deleted_at INTEGER AS (record ->> 'deletedAt'),
    links_behind INTEGER NOT NULL AS (record ->> 'linksBehind')
  ) STRICT;
  CREATE INDEX workspaces_by_name ON workspaces (sort_key);
  CREATE INDEX workspaces_behind ON workspaces (id) WHERE links_behind;
  CREATE INDEX workspaces_deleted ON workspaces (deleted_at) WHERE deleted_at IS NOT NULL;
  CREATE TABLE workspace_members (
    account_id TEXT NOT NULL,
    workspace_id TEXT NOT NULL,
    PRIMARY KEY (account_id, workspace_id)
  ) STRICT, WITHOUT ROWID;
  CREATE INDEX workspace_members_by_workspace ON workspace_members (workspace_id);
  CREATE TRIGGER workspace_inserted AFTER INSERT ON workspaces BEGIN ${COPY_MEMBERS} END;
  CREATE TRIGGER workspace_updated AFTER UPDATE ON workspaces BEGIN ${COPY_MEMBERS} END;
  CREATE TRIGGER workspace_deleted AFTER DELETE ON workspaces BEGIN
    DELETE FROM workspace_members WHERE workspace_id = OLD.id;
  END;`;

export function createSqliteWorkspaceStore(database: Database): WorkspaceStore {
  const select = (where: string): ((...values: (string | number)[]) => Workspace[]) =>
    selectRecords<Workspace>(database, 'workspaces', where);
  const byId = select('id = ?');
  const byMember = select(
    'id IN (SELECT workspace_id FROM workspace_members WHERE account_id = ?) ORDER BY +sort_key',
  );
  const byName = select(
    'instr(sort_key, ?) BETWEEN 1 AND instr(sort_key, char(10)) AND sort_key > ? ORDER BY sort_key LIMIT ?',
  );
  const behind = select('links_behind AND id > ? ORDER BY id LIMIT ?');
  const deleted = select(`deleted_at <= ? AND NOT record ->> 'isErased' LIMIT ?`);
  const insert = database.prepare('INSERT INTO workspaces (record) VALUES (?)');
  const update = database.prepare('UPDATE workspaces SET record = ? WHERE id = ? AND revision = ?');
  const catchUp = database.prepare(
    `UPDATE workspaces SET record = json_set(record, '$.linksBehind', json('false')) WHERE id = ? AND revision = ?`,
  );
  const remove = database.prepare('DELETE FROM workspaces WHERE id = ?');

  return {
    add: async (workspace) => void insert.run(JSON.stringify(workspace)),
    findById: async (id) => byId(id)[0] ?? null,
    listOf: async (accountId) => byMember(accountId),
    search: async (text, afterSortKey, limit) => byName(text, afterSortKey, limit),
    replace: async (workspace, fromRevision) =>
      update.run(JSON.stringify(workspace), workspace.id, fromRevision).changes > 0,
    listBehind: async (afterId, limit) => behind(afterId, limit),
    markCaughtUp: async (id, revision) => void catchUp.run(id, revision),
    listDeletedBy: async (time, limit) => deleted(time, limit),
    remove: async (id) => void remove.run(id),
  };
}
