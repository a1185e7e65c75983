import type { ClickBatch } from '@shorthop/contracts';

/** Where batches go next: the counts, or the topic on the way to them. */
export interface ClickSink {
  /** Resolves once the batches are safe. After a failure the same ones come again, and count once. */
  send(batches: ClickBatch[]): Promise<void>;
}
