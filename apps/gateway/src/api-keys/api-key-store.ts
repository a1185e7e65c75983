import type { Scope } from '@shorthop/contracts';

export const API_KEY_PREFIX = 'shk_';

export interface ApiKey {
  id: string;
  accountId: string;
  name: string;
  keyHash: string;
  createdAt: number;
  /** The next three each limit the key, and are left out when they do not. */
  workspaceId?: string;
  scopes?: Scope[];
  expiresAt?: number;
  lastUsedAt?: number;
}

export interface ApiKeyStore {
  add(key: ApiKey): Promise<void>;
  findByHash(keyHash: string): Promise<ApiKey | null>;
  /** Newest first. */
  listOf(accountId: string): Promise<ApiKey[]>;
  /** False if the account has no such key. */
  remove(accountId: string, id: string): Promise<boolean>;
  removeAllOf(accountId: string): Promise<void>;
  /** The keys that are limited to a workspace: everyone's, or one member's. */
  removeAllIn(workspaceId: string, accountId?: string): Promise<void>;
  /** Does nothing if the key is gone. */
  recordUse(id: string, at: number): Promise<void>;
}
