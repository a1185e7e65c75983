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
import type { GatewayStores } from './storage/stores';

const collections = [
  accountsCollection,
  sessionsCollection,
  apiKeysCollection,
  mailedTokensCollection,
  solutionsCollection,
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
      outbox: outbox.stores,
    },
    datasets: [accountsCollection, apiKeysCollection].map(({ name }) => mongoDataset(mongo, name)),
    close: () => outbox.close(),
  };
}
