import { DAY_MS } from '@shorthop/platform';
import type { KafkaConnection } from '@shorthop/platform/kafka';

const RETENTION_MS = 30 * DAY_MS;

/** How soon producers and consumers notice added partitions. kafkajs would take five minutes. */
export const METADATA_MAX_AGE_MS = 5000;

/** Leaves an existing topic as it is. */
export async function createClickTopic(
  { kafka, topic }: KafkaConnection,
  { partitions }: { partitions: number },
): Promise<void> {
  const admin = kafka.admin({ retry: { retries: 8 } });
  try {
    await admin.connect();
    if ((await admin.listTopics()).includes(topic)) return;
    const { brokers } = await admin.describeCluster();
    const replicationFactor = Math.min(3, brokers.length);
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
