import { randomBytes } from 'node:crypto';
import { until } from '@shorthop/cluster/until';
import type { KafkaOptions } from '@shorthop/platform/kafka';
import type { RedisOptions } from '@shorthop/platform/redis';

// The clients are imported where they are used, so that tests which need no server do not pay to load them.

type Settings = Record<string, string | undefined>;

export interface IsolatedSettings {
  /** Environment variables for a database, Redis prefix and topic that nobody else uses. Not yet migrated. */
  settings: Record<string, string>;
  drop(): Promise<void>;
}

export function redisOptionsOf(settings: Settings): RedisOptions {
  return {
    urls: String(settings.SHORTHOP_REDIS_URL).split(','),
    cluster: settings.SHORTHOP_REDIS_CLUSTER === 'on',
    prefix: settings.SHORTHOP_REDIS_PREFIX,
    ca: settings.SHORTHOP_REDIS_CA,
  };
}

export function kafkaOptionsOf(settings: Settings): KafkaOptions {
  const { SHORTHOP_KAFKA_USERNAME: username, SHORTHOP_KAFKA_PASSWORD: password = '' } = settings;
  const mechanism = (settings.SHORTHOP_KAFKA_SASL ?? 'scram-sha-512') as 'scram-sha-512';
  return {
    brokers: String(settings.SHORTHOP_KAFKA_BROKERS).split(','),
    topic: String(settings.SHORTHOP_KAFKA_TOPIC),
    tls: settings.SHORTHOP_KAFKA_TLS === 'on' ? { ca: settings.SHORTHOP_KAFKA_CA } : undefined,
    sasl: username ? { mechanism, username, password } : undefined,
  };
}

export async function dropDatabase(settings: Settings): Promise<void> {
  const { createMongoClient } = await import('@shorthop/platform/mongo');
  const { client, db } = createMongoClient(String(settings.SHORTHOP_MONGO_URL));
  await db.dropDatabase().finally(() => client.close());
}

export async function dropKeys(settings: Settings): Promise<void> {
  const { connectRedis } = await import('@shorthop/platform/redis');
  const { prefix, ...options } = redisOptionsOf(settings);
  const redis = connectRedis(options);
  try {
    await until(() => redis.guard(() => redis.client.ping()));
    for (const node of 'nodes' in redis.client ? redis.client.nodes('master') : [redis.client]) {
      for await (const keys of node.scanStream({ match: `${String(prefix)}*`, count: 1000 })) {
        await Promise.all((keys as string[]).map((key) => node.unlink(key)));
      }
    }
  } finally {
    await redis.close();
  }
}

export async function dropTopic(settings: Settings): Promise<void> {
  const { connectKafka } = await import('@shorthop/platform/kafka');
  const { kafka, topic } = connectKafka(kafkaOptionsOf(settings));
  const admin = kafka.admin();
  try {
    await admin.connect();
    if ((await admin.listTopics()).includes(topic)) await admin.deleteTopics({ topics: [topic] });
  } finally {
    await admin.disconnect();
  }
}

/** `servers` are the settings of a running cluster: by default the one that `npm run test:cluster` provides. */
export function isolatedClusterSettings(servers: Settings = process.env): IsolatedSettings {
  const url = servers.SHORTHOP_MONGO_URL;
  if (!url) throw new Error('This test needs servers. Run it with "npm run test:cluster -- FILE".');
  const name = `test-${randomBytes(6).toString('hex')}`;
  const given = Object.entries(servers).filter(([setting]) =>
    /^SHORTHOP_(MONGO_|REDIS_|KAFKA_)/.test(setting),
  );
  const settings = {
    ...Object.fromEntries(given),
    SHORTHOP_MONGO_URL: url.replace(/^(.*?\/\/[^/?]*)\/?[^?]*/, `$1/${name}`),
    SHORTHOP_REDIS_PREFIX: `${name}:`,
    SHORTHOP_KAFKA_TOPIC: name,
    SHORTHOP_SECRET: randomBytes(32).toString('hex'),
  };
  return {
    settings,
    drop: async () => {
      await Promise.all([dropDatabase(settings), dropKeys(settings), dropTopic(settings)]);
    },
  };
}
