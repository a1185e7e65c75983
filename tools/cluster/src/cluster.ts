import { randomBytes } from 'node:crypto';
import { startKafka, type KafkaBroker } from './kafka';
import { startShardedMongo, type ShardedMongo } from './mongo';
import { startRedis, type RedisServer } from './redis';
import type { Site } from './site';

export interface Cluster {
  mongo: ShardedMongo;
  redis: RedisServer;
  kafka: KafkaBroker;
  /** The environment variables with which Shorthop uses these servers. */
  settings: Record<string, string>;
}

export async function startCluster(site: Site): Promise<Cluster> {
  const [mongo, redis, kafka] = await Promise.all([
    startShardedMongo(site),
    startRedis(site),
    startKafka(site),
  ]);
  const settings = {
    SHORTHOP_MONGO_URL: mongo.url,
    SHORTHOP_REDIS_URL: redis.url,
    SHORTHOP_KAFKA_BROKERS: kafka.address,
    SHORTHOP_SECRET: randomBytes(32).toString('hex'),
  };
  return { mongo, redis, kafka, settings };
}
