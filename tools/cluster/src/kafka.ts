import assert from 'node:assert';
import { randomBytes } from 'node:crypto';
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { connectKafka } from '@shorthop/platform/kafka';
import { kafkaCommand, run } from './install';
import { freePort, LOOPBACK } from './ports';
import type { Security } from './security';
import type { ServerProcess } from './server-process';
import type { Site } from './site';

export interface KafkaBroker extends ServerProcess {
  /** As `host:port`. */
  address: string;
}

const oneSmallNode = {
  'process.roles': 'broker,controller',
  'node.id': 1,
  'controller.listener.names': 'CONTROLLER',
  'inter.broker.listener.name': 'INTERNAL',
  'auto.create.topics.enable': false,
  'offsets.topic.replication.factor': 1,
  'offsets.topic.num.partitions': 1,
  'group.initial.rebalance.delay.ms': 0,
  'group.min.session.timeout.ms': 1000,
  'log.cleaner.dedupe.buffer.size': 4 << 20,
  'log.index.size.max.bytes': 1 << 20,
  'metadata.max.idle.interval.ms': 0,
  'broker.heartbeat.interval.ms': 1000,
  'broker.session.timeout.ms': 5000,
  'num.network.threads': 1,
  'num.io.threads': 2,
  'background.threads': 2,
};

function securing({ keyPairFile }: Security): Record<string, string> {
  return {
    'ssl.keystore.type': 'PEM',
    'ssl.keystore.location': keyPairFile,
    'listener.name.client.sasl.enabled.mechanisms': 'SCRAM-SHA-512',
    'listener.name.client.scram-sha-512.sasl.jaas.config':
      'org.apache.kafka.common.security.scram.ScramLoginModule required;',
  };
}

/** One node that is both broker and controller. With `security` it demands TLS and SCRAM-SHA-512. */
export async function startKafka(
  site: Site,
  { security }: { security?: Security } = {},
): Promise<KafkaBroker> {
  const folder = site.folder('kafka');
  const newAddress = async (): Promise<string> => `${LOOPBACK}:${await freePort()}`;
  const [address, internal, controller] = [await newAddress(), await newAddress(), await newAddress()];
  const properties = {
    ...oneSmallNode,
    ...(security && securing(security)),
    'log.dirs': join(folder, 'data'),
    'controller.quorum.voters': `1@${controller}`,
    listeners: `CLIENT://${address},INTERNAL://${internal},CONTROLLER://${controller}`,
    'listener.security.protocol.map': `CLIENT:${security ? 'SASL_SSL' : 'PLAINTEXT'},INTERNAL:PLAINTEXT,CONTROLLER:PLAINTEXT`,
  };
  const file = join(folder, 'server.properties');
  await writeFile(
    file,
    Object.entries(properties).map(([name, value]) => `${name}=${String(value)}\n`),
  );

  const [java, ...jvm] = await kafkaCommand();
  const format = ['format', '--config', file, `--cluster-id=${randomBytes(16).toString('base64url')}`];
  if (security)
    format.push('--add-scram', `SCRAM-SHA-512=[name=${security.username},password=${security.password}]`);
  await run(java, [...jvm, 'kafka.tools.StorageTool', ...format]);

  const { kafka } = connectKafka({
    brokers: [address],
    topic: '',
    tls: security && { ca: security.certificate },
    sasl: security && {
      mechanism: 'scram-sha-512',
      username: security.username,
      password: security.password,
    },
  });
  async function check(): Promise<void> {
    const admin = kafka.admin();
    try {
      await admin.connect();
      assert((await admin.describeCluster()).brokers.length > 0, 'the broker is still fenced');
    } finally {
      await admin.disconnect();
    }
  }
  const broker = site.define(folder, { command: [java, ...jvm, 'kafka.Kafka', file], check });
  await broker.start();
  return Object.assign(broker, { address });
}
