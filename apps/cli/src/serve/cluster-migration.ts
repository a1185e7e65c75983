import { createClickTopic } from '@shorthop/clicks/kafka';
import { messageOf, OperatorError } from '@shorthop/platform';
import { connectKafka } from '@shorthop/platform/kafka';
import { createMongoClient, migrateMongo } from '@shorthop/platform/mongo';
import { refuseDroppedCollections } from '../maintenance/dropped-collections';
import { kafkaOptions } from '../settings/cluster';
import type { Settings } from '../settings/settings';
import { clusterSchemas } from './cluster-storage';

async function prepareDatabase(url: string, mayRecreate: boolean): Promise<string> {
  const { client, db } = createMongoClient(url);
  try {
    if (!mayRecreate) await refuseDroppedCollections(db, clusterSchemas);
    await migrateMongo({ db }, clusterSchemas);
  } finally {
    await client.close();
  }
  return db.databaseName;
}

function blame(setting: string): (error: unknown) => never {
  return (error) => {
    if (error instanceof OperatorError) throw error;
    throw new OperatorError(`cannot prepare what SHORTHOP_${setting} names (${messageOf(error)})`);
  };
}

export async function migrateCluster(settings: Settings, mayRecreate: boolean): Promise<void> {
  const connection = connectKafka(kafkaOptions(settings));
  // The topic comes first, because services start to work the moment that the database is ready.
  await createClickTopic(connection, { partitions: settings.KAFKA_PARTITIONS }).catch(blame('KAFKA_BROKERS'));
  console.log(`Kafka topic ${connection.topic} is ready.`);
  const database = await prepareDatabase(String(settings.MONGO_URL), mayRecreate).catch(blame('MONGO_URL'));
  console.log(`MongoDB database ${database} is ready.`);
}
