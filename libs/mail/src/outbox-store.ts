import type { Quota } from './allowance';
import type { Mail } from './mail';

export type Sender = 'gateway' | 'shortening';

export interface QueuedMail {
  id: string;
  mail: Mail;
  queuedAt: number;
  /** Past this it is dropped unsent. */
  expiresAt: number;
}

export interface ClaimedMail extends QueuedMail {
  /** Counts this one. */
  attempts: number;
}

/** One sender's waiting mail, and the quotas that all senders share. */
export interface OutboxStore {
  /** False, and nothing is stored, if the quota is used up. An id that was added before counts as added. */
  add(mail: QueuedMail, quota: Quota): Promise<boolean>;
  /**
   * Takes the mail that is longest due. Nobody else gets it before `leaseEndsAt`, when it is due again.
   * A mail that a wrong clock postponed far into the future counts as due.
   */
  claim(now: number, leaseEndsAt: number): Promise<ClaimedMail | null>;
  /** Does nothing if the mail has been claimed again since that attempt. */
  postpone(id: string, attempts: number, dueAt: number): Promise<void>;
  /** Erases the address and the text. The id stays until it is swept, so that a repeated `add` sends nothing. */
  finish(id: string): Promise<void>;
  /** How many mails are not finished. */
  depth(): Promise<number>;
  /** Forgets the finished mails and quota counts that were queued before this time. */
  sweep(before: number): Promise<void>;
}
