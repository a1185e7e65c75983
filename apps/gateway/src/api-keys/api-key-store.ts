export const API_KEY_PREFIX = 'shk_';

export interface ApiKey {
  id: string;
  accountId: string;
  name: string;
  keyHash: string;
  createdAt: number;
}

export interface ApiKeyStore {
  add(key: ApiKey): Promise<void>;
  findByHash(keyHash: string): Promise<ApiKey | null>;
  /** Newest first. */
  listOf(accountId: string): Promise<ApiKey[]>;
  /** False if the account has no such key. */
  remove(accountId: string, id: string): Promise<boolean>;
  removeAllOf(accountId: string): Promise<void>;
}
