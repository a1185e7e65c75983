import { connectKafka, type KafkaConnection } from '@shorthop/platform/kafka';
import { createMongoClient } from '@shorthop/platform/mongo';
import { connectRedis } from '@shorthop/platform/redis';
import { eventually, kafkaOptionsOf, type TestSettings } from '@shorthop/testing';
import { sum } from '../figures';

export interface CollectionBytes {
  documents: number;
  /** Compressed, as they lie on disk. */
  stored: number;
  indexes: number;
}

interface ShardStats {
  storageStats: {
    size: number;
    storageSize: number;
    freeStorageSize: number;
    totalIndexSize: number;
    indexDetails: Record<string, { 'block-manager': Record<string, number> }>;
  };
}

export async function collectionBytes(
  { MONGO_URL }: TestSettings,
  names: string[],
): Promise<CollectionBytes> {
  const { client, db } = createMongoClient(String(MONGO_URL));
  try {
    // Files have their size only after a checkpoint.
    await db.admin().command({ fsync: 1 });
    const shards = await Promise.all(
      names.map((name) =>
        db
          .collection(name)
          .aggregate<ShardStats>([{ $collStats: { storageStats: {} } }])
          .toArray(),
      ),
    );
    const stats = shards.flat().map(({ storageStats }) => storageStats);
    // A checkpoint leaves the blocks of the one before it free, and later writes fill them.
    const freeInIndexes = stats
      .flatMap(({ indexDetails }) => Object.values(indexDetails))
      .map((details) => details['block-manager']['file bytes available for reuse'] ?? 0);
    return {
      documents: sum(stats.map(({ size }) => size)),
      stored: sum(stats.map(({ storageSize, freeStorageSize }) => storageSize - freeStorageSize)),
      indexes: sum(stats.map(({ totalIndexSize }) => totalIndexSize)) - sum(freeInIndexes),
    };
  } finally {
    await client.close();
  }
}

export async function redisBytes({ REDIS_URL }: TestSettings): Promise<number> {
  const redis = connectRedis({ urls: [String(REDIS_URL)], cluster: false });
  try {
    const memory = await eventually(() => redis.guard(() => redis.client.info('memory')));
    return Number(/^used_memory:(\d+)/m.exec(memory)?.[1]);
  } finally {
    await redis.close();
  }
}

export function kafkaOf({ KAFKA_BROKERS, KAFKA_TOPIC }: TestSettings): KafkaConnection {
  return connectKafka(
    kafkaOptionsOf({ SHORTHOP_KAFKA_BROKERS: KAFKA_BROKERS, SHORTHOP_KAFKA_TOPIC: KAFKA_TOPIC }),
  );
}

/** The size of the messages on the click topic. */
export async function topicBytes(settings: TestSettings): Promise<number> {
  const { kafka, topic } = kafkaOf(settings);
  const [admin, consumer] = [
    kafka.admin(),
    kafka.consumer({ groupId: `${topic}-bench`, maxWaitTimeInMs: 100 }),
  ];
  const sizes: number[] = [];
  try {
    await Promise.all([admin.connect(), consumer.connect()]);
    const messages = sum((await admin.fetchTopicOffsets(topic)).map(({ high }) => Number(high)));
    await consumer.subscribe({ topic, fromBeginning: true });
    await consumer.run({ eachMessage: async ({ message }) => void sizes.push(message.value?.length ?? 0) });
    await eventually(() => {
      if (sizes.length < messages) throw new Error('The topic could not be read to its end.');
    });
    return sum(sizes);
  } finally {
    await Promise.all([admin.disconnect(), consumer.disconnect()]);
  }
}
