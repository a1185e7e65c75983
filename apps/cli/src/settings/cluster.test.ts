import { kafkaOptions, redisOptions } from './cluster';
import { readSettings } from './settings';

function optionsWith(settings) {
  const all = {
    MONGO_URL: 'mongodb://db',
    REDIS_URL: 'redis://cache',
    KAFKA_BROKERS: 'broker:9092',
    ...settings,
  };
  const read = readSettings(
    Object.fromEntries(Object.entries(all).map(([name, value]) => [`SHORTHOP_${name}`, value])),
  );
  return { redis: redisOptions(read), kafka: kafkaOptions(read) };
}

test('lists are split, and a user name turns SASL on', () => {
  const { redis, kafka } = optionsWith({
    REDIS_URL: 'rediss://a:7000, rediss://b:7000',
    REDIS_CLUSTER: 'on',
    KAFKA_BROKERS: 'a:9093, b:9093',
    KAFKA_TLS: 'on',
    KAFKA_USERNAME: 'shorthop',
    KAFKA_PASSWORD: 'secret',
  });
  expect(redis).toEqual({ urls: ['rediss://a:7000', 'rediss://b:7000'], cluster: true, prefix: 'shorthop:' });
  expect(kafka).toEqual({
    brokers: ['a:9093', 'b:9093'],
    topic: 'shorthop-clicks',
    tls: {},
    sasl: { mechanism: 'scram-sha-512', username: 'shorthop', password: 'secret' },
  });
});

test.each([
  [{ MONGO_URL: 'db:27017' }, 'SHORTHOP_MONGO_URL must be a connection string'],
  [{ REDIS_URL: 'cache:6379' }, 'SHORTHOP_REDIS_URL must be a URL'],
  [{ REDIS_URL: 'redis://:50%@cache' }, 'percent-encoded'],
  [{ REDIS_URL: 'redis://a,redis://b' }, 'set SHORTHOP_REDIS_CLUSTER=on'],
  [{ REDIS_PREFIX: '{app}:' }, 'SHORTHOP_REDIS_PREFIX must not hold braces'],
  [{ KAFKA_BROKERS: 'PLAINTEXT://broker:9092' }, 'SHORTHOP_KAFKA_BROKERS must list brokers as host:port'],
  [{ KAFKA_CA: '/etc/kafka/ca.crt' }, 'for a path, add _FILE'],
  [{ KAFKA_USERNAME: 'shorthop' }, 'SHORTHOP_KAFKA_PASSWORD is needed'],
  [{ KEYGEN_URL: 'https://keygen' }, 'SHORTHOP_KEYGEN_URL must start with http://'],
  [{ REDIRECT_URL: ',' }, 'SHORTHOP_REDIRECT_URL must name at least one address'],
])('%j is refused by name', (settings, message) => {
  expect(() => optionsWith(settings)).toThrow(message);
});
