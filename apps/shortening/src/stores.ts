import type { LinkStore } from '@shorthop/links';
import type { OutboxStore } from '@shorthop/mail';
import type { IdempotencyStore } from './idempotency/idempotency-store';

export interface ShorteningStores {
  links: LinkStore;
  idempotency: IdempotencyStore;
  outbox: OutboxStore;
}
