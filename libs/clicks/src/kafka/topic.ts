import { DAY_MS } from '@shorthop/platform';
import type { KafkaConnection } from '@shorthop/platform/kafka';

const RETENTION_MS = 30 * DAY_MS;

export interface TopicOptions {
  /** The most analytics instances that can count at once. */
  partitions?: number;
  /** By default three, or as many as there are brokers. */
  replicationFactor?: number;
}

/** Leaves an existing topic as it is: more partitions would move producers, and break their batches' order. */
export async function createClickTopic(
  { kafka, topic }: KafkaConnection,
  options: TopicOptions = {},
): Promise<void> {
  const admin = kafka.admin({ retry: { retries: 8 } });
  try {
    await admin.connect();
    if ((await admin.listTopics()).includes(topic)) return;
    const { brokers } = await admin.describeCluster();
    const { partitions = 12, replicationFactor = Math.min(3, brokers.length) } = options;
    const configEntries = [
      { name: 'retention.ms', value: String(RETENTION_MS) },
      { name: 'min.insync.replicas', value: String(Math.max(1, replicationFactor - 1)) },
    ];
    // Producers and consumers wait for leaders themselves, and kafkajs's own wait fails on a topic this new.
    await admin.createTopics({
      topics: [{ topic, numPartitions: partitions, replicationFactor, configEntries }],
      waitForLeaders: false,
    });
  } finally {
    await admin.disconnect();
  }
}
