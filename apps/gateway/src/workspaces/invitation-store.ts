import type { WorkspaceRole } from '@shorthop/contracts';

export interface Invitation {
  id: string;
  tokenHash: string;
  email: string;
  /** Both are null for an administrator's invitation to the instance alone. */
  workspaceId: string | null;
  role: WorkspaceRole | null;
  /** An account's id. */
  invitedBy: string;
  createdAt: number;
  expiresAt: number;
}

/** Lists are newest first, and hold expired invitations until `removeExpired`. */
export interface InvitationStore {
  add(invitation: Invitation): Promise<void>;
  findByHash(tokenHash: string): Promise<Invitation | null>;
  listIn(workspaceId: string): Promise<Invitation[]>;
  listFor(email: string): Promise<Invitation[]>;
  /** False if it was gone already. */
  remove(id: string): Promise<boolean>;
  removeExpired(now: number): Promise<void>;
}
