import type { OutboxStore } from '@shorthop/mail';
import { mayEraseExpired } from '@shorthop/platform';
import type { AccountStore } from '../accounts/account-store';
import type { ApiKeyStore } from '../api-keys/api-key-store';
import type { SolutionStore } from '../challenge/solution-store';
import type { MailedTokenStore } from '../mailed-tokens/mailed-token-store';
import type { SessionStore } from '../sessions/session-store';
import type { InvitationStore } from '../workspaces/invitation-store';
import type { WorkspaceStore } from '../workspaces/workspace-store';

export interface GatewayStores {
  accounts: AccountStore;
  sessions: SessionStore;
  apiKeys: ApiKeyStore;
  mailedTokens: MailedTokenStore;
  solutions: SolutionStore;
  workspaces: WorkspaceStore;
  invitations: InvitationStore;
  outbox: OutboxStore;
}

/** The tables, or collections, that a backup holds. */
export const BACKED_UP = ['accounts', 'api_keys', 'workspaces', 'invitations'];

export async function removeExpired(
  { sessions, mailedTokens, solutions, invitations }: GatewayStores,
  now: number,
): Promise<void> {
  if (!mayEraseExpired()) return;
  for (const store of [sessions, mailedTokens, solutions, invitations]) await store.removeExpired(now);
}
