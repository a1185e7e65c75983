import { forgetAllLinks } from '@shorthop/links/redis';
import { connectRedis } from '@shorthop/platform/redis';
import { openMongo } from '../serve/cluster-storage';
import { redisOptions } from '../settings/cluster';
import type { Settings } from '../settings/settings';
import type { BackupLedger } from './ledger/ledger';
import { createMongoLedger } from './ledger/mongo-ledger';

export function openClusterLedger(settings: Settings): BackupLedger & { close(): Promise<void> } {
  const mongo = openMongo(settings);
  return { ...createMongoLedger(mongo), close: () => mongo.close() };
}

export async function forgetCachedLinks(settings: Settings): Promise<void> {
  const redis = connectRedis(redisOptions(settings));
  await forgetAllLinks(redis).finally(() => redis.close());
}
