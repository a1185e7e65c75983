import { forgetAllLinks } from '@shorthop/links/redis';
import { connectRedis } from '@shorthop/platform/redis';
import { redisOptions } from '../settings/cluster';
import type { Settings } from '../settings/settings';

export async function forgetCachedLinks(settings: Settings): Promise<void> {
  const redis = connectRedis(redisOptions(settings));
  await forgetAllLinks(redis).finally(() => redis.close());
}
