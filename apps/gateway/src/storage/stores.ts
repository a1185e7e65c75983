import type { OutboxStore } from '@shorthop/mail';
import { mayEraseExpired } from '@shorthop/platform';
import type { AccountStore } from '../accounts/account-store';
import type { ApiKeyStore } from '../api-keys/api-key-store';
import type { SolutionStore } from '../challenge/solution-store';
import type { MailedTokenStore } from '../mailed-tokens/mailed-token-store';
import type { SessionStore } from '../sessions/session-store';

export interface GatewayStores {
  accounts: AccountStore;
  sessions: SessionStore;
  apiKeys: ApiKeyStore;
  mailedTokens: MailedTokenStore;
  solutions: SolutionStore;
  outbox: OutboxStore;
}

export async function removeExpired(
  { sessions, mailedTokens, solutions }: GatewayStores,
  now: number,
): Promise<void> {
  if (!mayEraseExpired()) return;
  for (const store of [sessions, mailedTokens, solutions]) await store.removeExpired(now);
}
