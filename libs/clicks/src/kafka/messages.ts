import { clickBatchSchema, type ClickBatch } from '@shorthop/contracts';
import { log } from '@shorthop/platform';
import type { Batch, KafkaMessage } from 'kafkajs';
import { Counter } from 'prom-client';

const rejectedCounter = new Counter({
  name: 'shorthop_click_messages_rejected_total',
  help: 'Messages on the click topic that were passed over because they are not click batches.',
});

function parse({ value }: KafkaMessage): ClickBatch | null {
  try {
    return clickBatchSchema.parse(JSON.parse(String(value)));
  } catch {
    return null;
  }
}

/** A bad message stays in the topic, where the logged offset finds it. */
export function readBatches({ partition, messages }: Batch): ClickBatch[] {
  return messages.flatMap((message) => {
    const batch = parse(message);
    if (batch) return [batch];
    rejectedCounter.inc();
    log.error({ partition, offset: message.offset }, 'a message on the click topic is not a click batch');
    return [];
  });
}
