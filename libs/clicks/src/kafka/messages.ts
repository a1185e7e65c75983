import { clickBatchSchema, type ClickBatch } from '@shorthop/contracts';
import { log } from '@shorthop/platform';
import type { Batch, KafkaMessage } from 'kafkajs';
import { Counter } from 'prom-client';
import * as z from 'zod';
import { withoutBadRows } from './bad-rows';

const rejectedMessages = new Counter({
  name: 'shorthop_click_messages_rejected_total',
  help: 'Messages on the click topic that were skipped, whole or in part, because they are malformed.',
});

const otherFormatSchema = z.object({
  format: z
    .union([z.number(), z.string()])
    .refine((format) => format !== clickBatchSchema.shape.format.value),
});

interface Readable {
  batches: ClickBatch[];
  /** Of the last message that `batches` covers. Undefined if the very first has to wait. */
  lastOffset: string | undefined;
  /** The first message in a format that this release does not know. It and those behind it are left unread. */
  waiting?: KafkaMessage;
}

function parseJson({ value }: KafkaMessage): unknown {
  try {
    return JSON.parse(String(value));
  } catch {
    return null;
  }
}

/** What is skipped stays in the topic, where the logged offset finds it. */
export function readBatches(fetched: Pick<Batch, 'partition' | 'messages' | 'lastOffset'>): Readable {
  const { partition, messages } = fetched;
  const batches: ClickBatch[] = [];
  for (const [index, message] of messages.entries()) {
    const json = parseJson(message);
    const whole = clickBatchSchema.safeParse(json).data;
    if (whole) {
      batches.push(whole);
      continue;
    }
    const where = { partition, offset: message.offset };
    if (otherFormatSchema.safeParse(json).success) {
      log.error(where, 'a message on the click topic has an unknown format, and waits for a newer analytics');
      return { batches, lastOffset: messages[index - 1]?.offset, waiting: message };
    }
    const rest = withoutBadRows(json);
    if (rest) batches.push(rest);
    rejectedMessages.inc();
    log.error(
      { ...where, clicks_kept: rest?.columns.link.length ?? 0 },
      'a message on the click topic is malformed',
    );
  }
  return { batches, lastOffset: fetched.lastOffset() };
}
