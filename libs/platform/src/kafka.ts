import { Kafka, logLevel, type SASLOptions } from 'kafkajs';
import { stopIdleSpinning } from './kafka/idle-spin';
import { log } from './log';
import { SECOND_MS } from './time';

export interface KafkaConnection {
  /** Makes producers, consumers and admins. Each connects when asked to, and its maker disconnects it. */
  kafka: Kafka;
  topic: string;
}

export interface KafkaOptions {
  /** Each as `host:port`. */
  brokers: string[];
  topic: string;
  /** `ca` is PEM certificates to trust in place of the system's. */
  tls?: { ca?: string };
  sasl?: { mechanism: 'plain' | 'scram-sha-256' | 'scram-sha-512'; username: string; password: string };
}

stopIdleSpinning();

/** Opens no connection yet, so it cannot fail. */
export function connectKafka({ brokers, topic, tls, sasl }: KafkaOptions): KafkaConnection {
  const kafka = new Kafka({
    clientId: 'shorthop',
    brokers,
    ssl: tls,
    sasl: sasl as SASLOptions | undefined,
    connectionTimeout: 3 * SECOND_MS,
    authenticationTimeout: 5 * SECOND_MS,
    requestTimeout: 10 * SECOND_MS,
    enforceRequestTimeout: true,
    // Callers try again for as long as an outage lasts; long retries in here would only delay the recovery.
    retry: { retries: 3, initialRetryTime: 100, maxRetryTime: SECOND_MS, multiplier: 2, factor: 0.2 },
    // kafkajs would log every failed try as an error. Callers log an outage once.
    logLevel: logLevel.WARN,
    logCreator: () => (entry) => log.debug({ dependency: 'kafka' }, entry.log.message),
  });
  return { kafka, topic };
}
