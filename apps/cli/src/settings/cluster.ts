import { X509Certificate } from 'node:crypto';
import type { KafkaOptions } from '@shorthop/platform/kafka';
import type { RedisOptions } from '@shorthop/platform/redis';
import * as z from 'zod';
import type { Settings } from './settings';
import { listOf, oneOf, origin, settingError, wholeNumber } from './values';

function succeeds(attempt: () => unknown): boolean {
  try {
    attempt();
    return true;
  } catch {
    return false;
  }
}

function isRedisUrl(text: string): boolean {
  const url = URL.parse(text);
  if (!url?.hostname || !/^rediss?:$/.test(url.protocol) || url.search || url.hash) return false;
  return /^\/?\d*$/.test(url.pathname) && succeeds(() => decodeURIComponent(url.username + url.password));
}

const someOf = (item: z.ZodType<string, string>): z.ZodType<string[], string> =>
  listOf(item).refine((items) => items.length > 0, 'must name at least one address');

const redisUrl = z
  .string()
  .refine(
    isRedisUrl,
    'must be a URL such as redis://user:password@host:6379, with the password percent-encoded',
  );
const broker = z.string().regex(/^[^\s/:]+:\d{1,5}$/, 'must list brokers as host:port, with no scheme');
const certificates = z
  .string()
  .refine(
    (text) => succeeds(() => new X509Certificate(text)),
    'must hold PEM certificates; for a path, add _FILE',
  );
const serviceUrls = someOf(
  origin.refine((url) => url.startsWith('http:'), 'must start with http://, as services do not speak TLS'),
).optional();

export const clusterSettings = {
  MONGO_URL: z
    .string()
    .regex(/^mongodb(\+srv)?:\/\/./, 'must be a connection string such as mongodb://host:27017/shorthop')
    .optional()
    .describe(
      'A MongoDB connection string, with any credentials and TLS options. The database defaults to `shorthop`.',
    ),
  COLD_AFTER_DAYS: wholeNumber(0, 36_500)
    .prefault('31')
    .describe("Days after its end until a month's clicks move to the MongoDB zone `cold`, if there is one."),
  REDIS_URL: someOf(redisUrl)
    .optional()
    .describe(
      '`redis://user:password@host:6379`, or `rediss://` for TLS. For Redis Cluster, one or more nodes.',
    ),
  REDIS_CLUSTER: oneOf(['on', 'off']).prefault('off').describe('`on` if Redis is a Redis Cluster.'),
  REDIS_PREFIX: z
    .string()
    .regex(/^[^{}]*$/, 'must not hold braces, which would put every key on one shard')
    .prefault('shorthop:')
    .describe('The start of every Redis key.'),
  REDIS_CA: certificates
    .optional()
    .describe("PEM certificates that vouch for Redis, in place of the system's."),
  KAFKA_BROKERS: someOf(broker).optional().describe('Brokers as `host:port`, comma-separated.'),
  KAFKA_TOPIC: z
    .string()
    .regex(/^[\w.-]{1,200}$/, 'must be letters, digits, dots, hyphens and underscores')
    .prefault('shorthop-clicks')
    .describe('The topic that carries clicks.'),
  KAFKA_PARTITIONS: wholeNumber(1, 1000)
    .prefault('12')
    .describe('Partitions of a new topic: the most analytics instances that can count at once.'),
  KAFKA_TLS: oneOf(['on', 'off']).prefault('off').describe('`on` reaches the brokers over TLS.'),
  KAFKA_CA: certificates
    .optional()
    .describe("PEM certificates that vouch for Kafka, in place of the system's."),
  KAFKA_USERNAME: z.string().optional().describe('Turns SASL on, together with `KAFKA_PASSWORD`.'),
  KAFKA_PASSWORD: z.string().optional().describe('The SASL password.'),
  KAFKA_SASL: oneOf(['scram-sha-512', 'scram-sha-256', 'plain'])
    .prefault('scram-sha-512')
    .describe('The SASL mechanism: `scram-sha-512`, `scram-sha-256` or `plain`.'),
  SHORTENING_URL: serviceUrls.describe(
    'Where shortening runs, for a gateway without it: comma-separated, and a name may stand for several instances.',
  ),
  REDIRECT_URL: serviceUrls.describe('Where redirect runs, for a gateway without it.'),
  KEYGEN_URL: serviceUrls.describe('Where keygen runs, for a shortening without it.'),
  ANALYTICS_URL: serviceUrls.describe(
    'Where analytics runs, for a shortening without it, and for a redirect to hand it clicks while Kafka is away.',
  ),
};

export function redisOptions(settings: Settings): RedisOptions {
  const { REDIS_URL: urls = [], REDIS_PREFIX: prefix, REDIS_CA: ca } = settings;
  const cluster = settings.REDIS_CLUSTER === 'on';
  if (urls.length > 1 && !cluster)
    throw settingError('REDIS_URL', 'lists several nodes; set SHORTHOP_REDIS_CLUSTER=on');
  if (ca && !urls[0]?.startsWith('rediss:')) {
    throw settingError(
      'REDIS_CA',
      'is set, but SHORTHOP_REDIS_URL does not ask for TLS; start it with rediss://',
    );
  }
  return { urls, cluster, prefix, ca };
}

export function kafkaOptions(settings: Settings): KafkaOptions {
  const { KAFKA_USERNAME: username, KAFKA_PASSWORD: password, KAFKA_CA: ca } = settings;
  const usesTls = settings.KAFKA_TLS === 'on';
  if (ca && !usesTls) throw settingError('KAFKA_CA', 'is set, but TLS is off; set SHORTHOP_KAFKA_TLS=on');
  if (username && !password) throw settingError('KAFKA_PASSWORD', 'is needed with SHORTHOP_KAFKA_USERNAME');
  if (password && !username) throw settingError('KAFKA_USERNAME', 'is needed with SHORTHOP_KAFKA_PASSWORD');
  return {
    brokers: settings.KAFKA_BROKERS ?? [],
    topic: settings.KAFKA_TOPIC,
    tls: usesTls ? { ca } : undefined,
    sasl: username && password ? { mechanism: settings.KAFKA_SASL, username, password } : undefined,
  };
}
