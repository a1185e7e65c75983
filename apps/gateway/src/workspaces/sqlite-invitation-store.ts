import { selectRecords, type Database } from '@shorthop/platform/sqlite';
import type { Invitation, InvitationStore } from './invitation-store';

export const invitationsTableSql = `
  CREATE TABLE invitations (
    record TEXT NOT NULL,
    id TEXT NOT NULL UNIQUE AS (record ->> 'id'),
    token_hash TEXT NOT NULL UNIQUE AS (record ->> 'tokenHash'),
    email TEXT NOT NULL AS (record ->> 'email'),
    workspace_id TEXT AS (record ->> 'workspaceId'),
    expires_at INTEGER NOT NULL AS (record ->> 'expiresAt')
  ) STRICT;
  CREATE INDEX invitations_by_email ON invitations (email);
  CREATE INDEX invitations_by_workspace ON invitations (workspace_id);
  CREATE INDEX invitations_by_expiry ON invitations (expires_at);`;

export function createSqliteInvitationStore(database: Database): InvitationStore {
  const insert = database.prepare('INSERT INTO invitations (record) VALUES (?)');
  const byHash = selectRecords<Invitation>(database, 'invitations', 'token_hash = ?');
  const byWorkspace = selectRecords<Invitation>(
    database,
    'invitations',
    'workspace_id = ? ORDER BY expires_at DESC, id',
  );
  const byEmail = selectRecords<Invitation>(
    database,
    'invitations',
    'email = ? ORDER BY expires_at DESC, id',
  );
  const remove = database.prepare('DELETE FROM invitations WHERE id = ?');
  const removeExpired = database.prepare('DELETE FROM invitations WHERE expires_at <= ?');

  return {
    add: async (invitation) => void insert.run(JSON.stringify(invitation)),
    findByHash: async (tokenHash) => byHash(tokenHash)[0] ?? null,
    listIn: async (workspaceId) => byWorkspace(workspaceId),
    listFor: async (email) => byEmail(email),
    remove: async (id) => remove.run(id).changes > 0,
    removeExpired: async (now) => void removeExpired.run(now),
  };
}
