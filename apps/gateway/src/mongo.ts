import { openMongoOutbox, outboxMongoSchemas } from '@shorthop/mail/mongo';
import type { Storage } from '@shorthop/platform';
import { mongoDataset, type Mongo, type MongoSchema } from '@shorthop/platform/mongo';
import { accountsCollection, createMongoAccountStore } from './accounts/mongo-account-store';
import { apiKeysCollection, createMongoApiKeyStore } from './api-keys/mongo-api-key-store';
import { createMongoSolutionStore, solutionsCollection } from './challenge/mongo-solution-store';
import {
  createMongoMailedTokenStore,
  mailedTokensCollection,
} from './mailed-tokens/mongo-mailed-token-store';
import { createMongoSessionStore, sessionsCollection } from './sessions/mongo-session-store';
import { BACKED_UP, type GatewayStores } from './storage/stores';
import { createMongoInvitationStore, invitationsCollection } from './workspaces/mongo-invitation-store';
import { createMongoWorkspaceStore, workspacesCollection } from './workspaces/mongo-workspace-store';

const collections = [
  accountsCollection,
  sessionsCollection,
  apiKeysCollection,
  mailedTokensCollection,
  solutionsCollection,
  workspacesCollection,
  invitationsCollection,
];

export const mongoSchemas: MongoSchema[] = [
  { name: 'gateway', version: 2, minCompatibleVersion: 2, collections },
  ...outboxMongoSchemas,
];

export function openMongoStorage(mongo: Mongo): Storage<GatewayStores> {
  const outbox = openMongoOutbox(mongo, 'gateway');
  return {
    stores: {
      accounts: createMongoAccountStore(mongo),
      sessions: createMongoSessionStore(mongo),
      apiKeys: createMongoApiKeyStore(mongo),
      mailedTokens: createMongoMailedTokenStore(mongo),
      solutions: createMongoSolutionStore(mongo),
      workspaces: createMongoWorkspaceStore(mongo),
      invitations: createMongoInvitationStore(mongo),
      outbox: outbox.stores,
    },
    datasets: BACKED_UP.map((name) => mongoDataset(mongo, name)),
    close: () => outbox.close(),
  };
}
