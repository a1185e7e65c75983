import type { ClickBatch } from '@shorthop/contracts';

/** Where batches go next: the click log, or the topic on the way to it. */
export interface ClickSink {
  /** Resolves once the batches are safe. After a failure the same ones come again, and count once. */
  send(batches: ClickBatch[]): Promise<void>;
}
