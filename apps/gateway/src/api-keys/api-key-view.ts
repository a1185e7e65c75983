import type { ApiKeyView } from '@shorthop/contracts';
import { toRfc3339 } from '@shorthop/platform';
import type { ApiKey } from './api-key-store';

const timeOrNull = (time?: number): string | null => (time === undefined ? null : toRfc3339(time));

export function apiKeyViewOf(key: ApiKey): ApiKeyView {
  return {
    id: key.id,
    name: key.name,
    workspace: key.workspaceId ?? null,
    scopes: key.scopes ?? null,
    expires_at: timeOrNull(key.expiresAt),
    last_used_at: timeOrNull(key.lastUsedAt),
    created_at: toRfc3339(key.createdAt),
  };
}
