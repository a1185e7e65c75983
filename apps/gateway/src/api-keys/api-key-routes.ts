import { randomUUID } from 'node:crypto';
import { operations, Problem, type ApiKeyView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { hashToken, randomToken, toRfc3339, type Clock } from '@shorthop/platform';
import type { Router } from 'express';
import type { Callers } from '../callers/identify';
import { API_KEY_PREFIX, type ApiKey, type ApiKeyStore } from './api-key-store';

const MAX_KEYS = 100;

const viewOf = ({ id, name, createdAt }: ApiKey): ApiKeyView => ({
  id,
  name,
  created_at: toRfc3339(createdAt),
});

export function serveApiKeys(router: Router, store: ApiKeyStore, callers: Callers, clock: Clock): void {
  route(router, operations.createApiKey, async ({ caller, body: { name }, request }) => {
    const key = randomToken(API_KEY_PREFIX);
    const stored = {
      id: randomUUID(),
      accountId: caller.id,
      name,
      keyHash: hashToken(key),
      createdAt: clock(),
    };
    // Counted after the write, so that calls at the same moment cannot pass the cap together.
    await store.add(stored);
    if ((await store.listOf(caller.id)).length > MAX_KEYS) {
      await store.remove(caller.id, stored.id);
      throw new Problem('forbidden', `An account can have ${MAX_KEYS} API keys. Revoke one first.`);
    }
    // The caller was identified before the body arrived. A reset may have ended its credential since, and a key made
    // now would outlive that reset.
    if ((await callers.accountIdOf(request)) !== caller.id) {
      await store.remove(caller.id, stored.id);
      throw new Problem('unauthorized', 'Your session has ended. Sign in again.');
    }
    return { status: 201, body: { ...viewOf(stored), key } };
  });

  route(router, operations.listApiKeys, async ({ caller }) => ({
    status: 200,
    body: { api_keys: (await store.listOf(caller.id)).map(viewOf) },
  }));

  route(router, operations.deleteApiKey, async ({ caller, params }) => {
    if (await store.remove(caller.id, params.id)) return { status: 204 };
    throw new Problem('not_found', 'You have no API key with this id.');
  });
}
