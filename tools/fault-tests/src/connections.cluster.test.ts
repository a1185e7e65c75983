import { until } from '@shorthop/cluster';
import { dependenciesDown, OperatorError, UnavailableError } from '@shorthop/platform';
import { connectMongo, isDuplicateKey, migrateMongo } from '@shorthop/platform/mongo';
import { createRedisWindowCounter } from '@shorthop/platform/redis';
import { isolatedClusterSettings, useKafka, useMongo, useRedis } from '@shorthop/testing';
import { Partitioners } from 'kafkajs';

describe('MongoDB', () => {
  const schema = {
    name: 'things',
    version: 1,
    minCompatibleVersion: 1,
    collections: [{ name: 'things', indexes: [{ key: { owner: 1 } }], shardKey: { _id: 'hashed' } }],
  };
  const freshMongo = useMongo([schema]);
  const insert = (mongo, _id) => mongo.guard(() => mongo.db.collection('things').insertOne({ _id }));

  test('an unmigrated database is left untouched, and is used once it has been migrated', async () => {
    const { settings, drop } = isolatedClusterSettings();
    const mongo = connectMongo({ url: settings.SHORTHOP_MONGO_URL, schemas: [schema] });
    try {
      await expect(insert(mongo, 'early')).rejects.toThrow(UnavailableError);
      await expect(mongo.check()).rejects.toThrow('Run "shorthop migrate"');
      expect(dependenciesDown()).toContain('mongodb-migration');
      expect(await mongo.db.listCollections().toArray()).toEqual([]);

      await migrateMongo(mongo, [schema]);
      await migrateMongo(mongo, [schema]);
      await until(() => insert(mongo, 'late'));
      expect(dependenciesDown()).toEqual([]);
    } finally {
      await mongo.close();
      await drop();
    }
  });

  test('a release uses a newer format only while that format allows it', async () => {
    const mongo = await freshMongo();
    await migrateMongo(mongo, [{ ...schema, version: 2, minCompatibleVersion: 1 }]);
    await migrateMongo(mongo, [schema]);
    await mongo.check();
    expect(await mongo.db.collection('formats').findOne()).toMatchObject({ version: 2 });

    await migrateMongo(mongo, [{ ...schema, version: 3, minCompatibleVersion: 2 }]);
    await until(() => expect(mongo.check()).rejects.toThrow('from a newer Shorthop'));
    await expect(insert(mongo, 'old')).rejects.toThrow(UnavailableError);
    await expect(migrateMongo(mongo, [schema])).rejects.toThrow(OperatorError);
  });

  test('a duplicate key is an answer, not an outage', async () => {
    const mongo = await freshMongo();
    await insert(mongo, 'a');
    for (let tries = 0; tries < 10; tries++)
      expect(isDuplicateKey(await insert(mongo, 'a').catch((error) => error))).toBe(true);
    const many = () =>
      mongo.db.collection('things').insertMany([{ _id: 'a' }, { _id: 'b' }], { ordered: false });
    expect(isDuplicateKey(await mongo.guard(many).catch((error) => error))).toBe(true);
  });
});

describe('the Redis window counter', () => {
  const freshRedis = useRedis();

  test('is shared by its users, gives back, and opens a new window when the old one ends', async () => {
    const redis = await freshRedis();
    const [one, other] = [createRedisWindowCounter(redis), createRedisWindowCounter(redis)];
    await one.add('key', 3, 60_000);
    expect((await other.add('key', 2, 600_000)).total).toBe(5);
    const { total, resetsInMs } = await one.add('key', -1, 60_000);
    expect(total).toBe(4);
    expect(resetsInMs).toBeLessThanOrEqual(60_000);

    await one.add('brief', 7, 50);
    await until(async () => expect((await other.add('brief', 0, 50)).total).toBe(0));
  });

  test('goes on from its own count when Redis is gone', async () => {
    const redis = await freshRedis();
    const counter = createRedisWindowCounter(redis);
    await counter.add('key', 3, 60_000);
    await redis.close();
    expect((await counter.add('key', 1, 60_000)).total).toBe(4);
  });
});

describe('Kafka', () => {
  const freshKafka = useKafka();

  test('kafkajs creates a topic, produces, consumes in a group and commits', async () => {
    const { kafka, topic } = await freshKafka();
    const admin = kafka.admin();
    const producer = kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
    const consumer = kafka.consumer({ groupId: topic, maxWaitTimeInMs: 200 });
    const received = [];
    try {
      await Promise.all([admin.connect(), producer.connect(), consumer.connect()]);
      await admin.createTopics({ topics: [{ topic, numPartitions: 1 }], waitForLeaders: false });
      await until(() => producer.send({ topic, acks: -1, messages: [{ value: 'a' }, { value: 'b' }] }));
      await consumer.subscribe({ topic, fromBeginning: true });
      await consumer.run({ eachMessage: async ({ message }) => void received.push(String(message.value)) });
      await until(async () => {
        const [{ partitions }] = await admin.fetchOffsets({ groupId: topic, topics: [topic] });
        expect(partitions[0].offset).toBe('2');
      });
      expect(received).toEqual(['a', 'b']);
    } finally {
      await Promise.all([admin.disconnect(), producer.disconnect(), consumer.disconnect()]);
    }
  });
});
