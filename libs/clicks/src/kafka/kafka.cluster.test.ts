import { UnavailableError } from '@shorthop/platform';
import { eventually, useKafka, userAgents } from '@shorthop/testing';
import { ConfigResourceTypes, Partitioners } from 'kafkajs';
import { register } from 'prom-client';
import { consumeClicks, createClickTopic, createKafkaClickSink } from '../kafka';
import { startBatch } from '../stream/batch-builder';

const freshKafka = useKafka();
let running = [];

afterEach(async () => {
  await Promise.all(running.map((part) => part.stop()));
  running = [];
});

const stopLater = (part) => (running.push(part), part);
const metric = async (name) => (await register.getSingleMetric(name).get()).values[0].value;

function batchOf(producer, sequence, linkId = '/menu') {
  const builder = startBatch(producer, sequence, 0);
  const click = {
    linkId,
    ownerId: null,
    at: 0,
    userAgent: userAgents.desktop,
    referrer: '',
    country: '',
    city: '',
    visitor: 0,
    isScan: false,
    automatic: false,
    destination: '',
  };
  do builder.add(click);
  while (linkId !== '/menu' && builder.hasRoomFor(click));
  return builder.batch;
}

async function openTopic() {
  const connection = await freshKafka();
  await createClickTopic(connection, { partitions: 2 });
  const sink = stopLater(createKafkaClickSink(connection));
  return { connection, publish: (...batches) => eventually(() => sink.send(batches)) };
}

/** `before` runs ahead of each delivery, and may fail it or hold it up. */
function consume(connection, before = () => undefined) {
  const received = [];
  const send = async (batches) => {
    await before();
    received.push(...batches);
  };
  const sequencesOf = (name) => [
    ...new Set(received.filter(({ producer }) => producer === name).map(({ sequence }) => sequence)),
  ];
  return { ...stopLater(consumeClicks(connection, { send })), received, sequencesOf };
}

test('the topic keeps 30 days, and making it again changes nothing', async () => {
  const { connection } = await openTopic();
  await createClickTopic(connection, { partitions: 5 });
  const admin = connection.kafka.admin();
  stopLater({ stop: () => admin.disconnect() });
  await admin.connect();
  await eventually(async () => {
    const { topics } = await admin.fetchTopicMetadata({ topics: [connection.topic] });
    const { resources } = await admin.describeConfigs({
      resources: [
        {
          type: ConfigResourceTypes.TOPIC,
          name: connection.topic,
          configNames: ['retention.ms', 'segment.ms'],
        },
      ],
    });
    const configs = resources[0].configEntries.map(({ configName, configValue }) => [
      configName,
      Number(configValue),
    ]);
    expect(topics[0].partitions).toHaveLength(2);
    expect(Object.fromEntries(configs)).toEqual({
      'retention.ms': 30 * 86_400_000,
      'segment.ms': 86_400_000,
    });
  });
});

test("a new topic overrides the broker's compression, and an existing one that cannot be read is refused", async () => {
  const { connection } = await openTopic();
  const admin = connection.kafka.admin();
  stopLater({ stop: () => admin.disconnect() });
  await admin.connect();
  const resource = { type: ConfigResourceTypes.TOPIC, name: connection.topic };
  await eventually(async () => {
    const { resources } = await admin.describeConfigs({
      resources: [{ ...resource, configNames: ['compression.type'] }],
    });
    expect(resources[0].configEntries).toMatchObject([{ configValue: 'producer', isDefault: false }]);
  });

  await admin.alterConfigs({
    resources: [{ ...resource, configEntries: [{ name: 'compression.type', value: 'zstd' }] }],
  });
  await eventually(() =>
    expect(createClickTopic(connection, { partitions: 2 })).rejects.toThrow(/with zstd.*compression.type/),
  );
});

test("batches share a request, as far as the broker's size limit allows, and each waits for all replicas", async () => {
  const { connection } = await openTopic();
  const producer = connection.kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  const send = jest.spyOn(producer, 'send');
  const sink = stopLater(createKafkaClickSink({ ...connection, kafka: { producer: () => producer } }));
  const small = Array.from({ length: 500 }, (_, n) => batchOf('a', n + 1));
  const large = [501, 502, 503].map((n) => batchOf('a', n, `/${'語'.repeat(64)}`));
  await eventually(() => {
    send.mockClear();
    return sink.send([...small, ...large]);
  });
  expect(send.mock.calls.map(([{ messages }]) => messages.length)).toEqual([501, 1, 1]);
  expect(send.mock.calls.map(([{ acks }]) => acks)).toEqual([-1, -1, -1]);

  const consumer = consume(connection);
  await eventually(() =>
    expect(consumer.sequencesOf('a')).toEqual([...small, ...large].map((one) => one.sequence)),
  );
});

test("a consumer that starts before the topic exists gets each producer's batches whole and in order", async () => {
  const connection = await freshKafka();
  const consumer = consume(connection);
  const sink = stopLater(createKafkaClickSink(connection));
  await expect(sink.send([batchOf('a', 1)])).rejects.toThrow(UnavailableError);

  await createClickTopic(connection, { partitions: 2 });
  const largest = batchOf('b', 4, `/${'語'.repeat(64)}`);
  await eventually(() =>
    sink.send([...[1, 2, 3].flatMap((n) => [batchOf('a', n), batchOf('b', n)]), largest]),
  );
  await eventually(() =>
    expect(['a', 'b'].map(consumer.sequencesOf)).toEqual([
      [1, 2, 3],
      [1, 2, 3, 4],
    ]),
  );
  expect(consumer.received).toContainEqual(largest);
});

test('bad messages are passed over and counted', async () => {
  const { connection, publish } = await openTopic();
  await publish(batchOf('a', 1));
  const producer = connection.kafka.producer({ createPartitioner: Partitioners.DefaultPartitioner });
  stopLater({ stop: () => producer.disconnect() });
  await producer.connect();
  const bad = ['{"cut', null, '[]', JSON.stringify({ ...batchOf('a', 99), agents: [] })];
  await producer.send({ topic: connection.topic, messages: bad.map((value) => ({ key: 'a', value })) });
  await publish(batchOf('a', 2));

  const consumer = consume(connection);
  await eventually(() => expect(consumer.sequencesOf('a')).toEqual([1, 2]));
  expect(await metric('shorthop_click_messages_rejected_total')).toBe(bad.length);
});

test('batches wait while counting fails, even by a TypeError, and the lag shows it', async () => {
  const { connection, publish } = await openTopic();
  let failure = new TypeError('a bug');
  const consumer = consume(connection, () => failure && Promise.reject(failure));
  await publish(batchOf('a', 1), batchOf('a', 2));
  await eventually(async () =>
    expect(await metric('shorthop_click_consumer_lag_seconds')).toBeGreaterThan(1),
  );

  failure = null;
  await eventually(() => expect(consumer.sequencesOf('a')).toEqual([1, 2]));
  await eventually(async () => expect(await metric('shorthop_click_consumer_lag_seconds')).toBe(0));
});

test('the next consumer gets what one left uncounted, and not what it counted', async () => {
  const { connection, publish } = await openTopic();
  let refusals = 0;
  const first = consume(connection, () => {
    if (first.received.length > 0) throw new UnavailableError(`refusal ${++refusals}`);
  });
  await publish(batchOf('a', 1));
  await eventually(() => expect(first.sequencesOf('a')).toEqual([1]));
  await publish(batchOf('a', 2));
  await eventually(() => expect(refusals).toBeGreaterThan(0));

  const second = consume(connection);
  await first.stop();
  await eventually(() => expect(second.sequencesOf('a')).toEqual([2]), 60_000);
});

test('a message of an unknown format stays for a later consumer, with all behind it, and shows as lag', async () => {
  const { connection, publish } = await openTopic();
  await publish(batchOf('a', 1), { ...batchOf('a', 2), format: 2 }, batchOf('a', 3));
  const consumer = consume(connection);
  await eventually(() => expect(consumer.sequencesOf('a')).toEqual([1]));
  await publish(...['b', 'c', 'd', 'e'].map((producer) => batchOf(producer, 1)));
  // Some of these producers are on the other partition, which goes on.
  await eventually(() => expect(consumer.received.length).toBeGreaterThan(1));
  expect(await metric('shorthop_click_consumer_lag_seconds')).toBeGreaterThan(0);
  await consumer.stop();

  const admin = connection.kafka.admin();
  stopLater({ stop: () => admin.disconnect() });
  await admin.connect();
  const [{ partitions }] = await admin.fetchOffsets({
    groupId: `${connection.topic}-analytics`,
    topics: [connection.topic],
  });
  const ends = await admin.fetchTopicOffsets(connection.topic);
  const behind = partitions.filter(
    ({ partition, offset }) => ends.find((end) => end.partition === partition).high !== offset,
  );
  expect([consumer.sequencesOf('a'), behind.map(({ offset }) => offset)]).toEqual([[1], ['1']]);
});
