import { createGuard, type Stoppable } from '@shorthop/platform';
import type { KafkaConnection } from '@shorthop/platform/kafka';
import { Partitioners } from 'kafkajs';
import type { ClickSink } from '../stream/click-sink';
import { disconnect } from './disconnect';
import { METADATA_MAX_AGE_MS } from './topic';

const SEND_DEADLINE_MS = 5000;
const ALL_REPLICAS = -1;

export function createKafkaClickSink({ kafka, topic }: KafkaConnection): ClickSink & Stoppable {
  const guard = createGuard({ dependency: 'kafka', deadlineMs: SEND_DEADLINE_MS });
  const producer = kafka.producer({
    allowAutoTopicCreation: false,
    metadataMaxAge: METADATA_MAX_AGE_MS,
    createPartitioner: Partitioners.DefaultPartitioner,
  });

  return {
    async send(batches) {
      // One at a time, because the broker's size limit is for a whole request's messages.
      for (const batch of batches) {
        const messages = [{ key: batch.producer, value: JSON.stringify(batch) }];
        await guard(async () => {
          // This does nothing while a connection stands.
          await producer.connect();
          await producer.send({ topic, messages, acks: ALL_REPLICAS, timeout: SEND_DEADLINE_MS });
        });
      }
    },
    stop: () => disconnect(producer),
  };
}
