import { MAX_API_KEYS } from '@shorthop/contracts/limits';
import { randomUUID } from 'node:crypto';
import { authorize, fieldProblem, operations, Problem, type AccountCaller } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { hashToken, randomToken, type Clock } from '@shorthop/platform';
import type { Router } from 'express';
import type { Callers } from '../callers/identify';
import { API_KEY_PREFIX, type ApiKey, type ApiKeyStore } from './api-key-store';
import { apiKeyViewOf } from './api-key-view';

/** A key that expires cannot make one that outlasts it. Infinity for never. */
async function latestExpiryFor({ id, apiKeyId }: AccountCaller, store: ApiKeyStore): Promise<number> {
  if (!apiKeyId) return Infinity;
  return (await store.listOf(id)).find((key) => key.id === apiKeyId)?.expiresAt ?? Infinity;
}

export function serveApiKeys(router: Router, store: ApiKeyStore, callers: Callers, clock: Clock): void {
  route(router, operations.createApiKey, async ({ caller, body, request }) => {
    const { name, workspace, scopes, expires_at } = body;
    if (workspace) authorize(caller, 'list', workspace, 'workspace');
    const askedExpiry = expires_at ? Date.parse(expires_at) : Infinity;
    if (askedExpiry <= clock()) throw fieldProblem('invalid_request', 'expires_at', 'must be in the future');
    const expiresAt = Math.min(askedExpiry, await latestExpiryFor(caller, store));

    const key = randomToken(API_KEY_PREFIX);
    const stored: ApiKey = {
      id: randomUUID(),
      accountId: caller.id,
      name,
      keyHash: hashToken(key),
      createdAt: clock(),
      ...(workspace && { workspaceId: workspace }),
      ...(scopes && { scopes: [...new Set(scopes)] }),
      ...(expiresAt < Infinity && { expiresAt }),
    };
    // Counted after the write, so that calls at the same moment cannot pass the cap together.
    await store.add(stored);
    if ((await store.listOf(caller.id)).length > MAX_API_KEYS) {
      await store.remove(caller.id, stored.id);
      throw new Problem('forbidden', `An account can have ${MAX_API_KEYS} API keys. Revoke one first.`);
    }
    // The caller was identified before the body arrived. A reset may have ended its credential since, and a key made
    // now would outlive that reset.
    if ((await callers.accountIdOf(request)) !== caller.id) {
      await store.remove(caller.id, stored.id);
      throw new Problem('unauthorized', 'Your session has ended. Sign in again.');
    }
    return { status: 201, body: { ...apiKeyViewOf(stored), key } };
  });

  route(router, operations.listApiKeys, async ({ caller }) => ({
    status: 200,
    body: { api_keys: (await store.listOf(caller.id)).map(apiKeyViewOf) },
  }));

  route(router, operations.deleteApiKey, async ({ caller, params }) => {
    if (await store.remove(caller.id, params.id)) return { status: 204 };
    throw new Problem('not_found', 'You have no API key with this id.');
  });
}
