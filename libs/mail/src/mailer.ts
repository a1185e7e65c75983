import { randomUUID } from 'node:crypto';
import { DAY_MS, HOUR_MS, repeat, SECOND_MS } from '@shorthop/platform';
import { Gauge } from 'prom-client';
import { quotaFor, type Allowance } from './allowance';
import { deliverDueMail, mailOutcomes, type MailerParts } from './deliver-due-mail';
import type { Mail } from './mail';

const outboxDepth = new Gauge({
  name: 'shorthop_mail_outbox_depth',
  help: 'Mails that wait to be delivered. Every instance of a service sees the same outbox.',
});

const KEPT_MS = 3 * DAY_MS;
const POLL_MS = SECOND_MS;

interface SendOptions {
  allowance: Allowance;
  /** When the mail stops being of use, such as when its token expires. Three days at most. */
  expiresAt?: number;
  /** Sending the same id again, within three days, sends nothing. */
  id?: string;
}

export type Mailer = ReturnType<typeof createMailer>;

export function createMailer(parts: MailerParts) {
  const { outbox, clock } = parts;
  // Added to, not set, because a process may run two mailers.
  let reportedDepth = 0;
  const reportDepth = (depth: number): void => {
    outboxDepth.inc(depth - reportedDepth);
    reportedDepth = depth;
  };

  const stopper = new AbortController();
  let running: Promise<void> = Promise.resolve();
  let waiting: Promise<void> | null = null;
  /** One round at a time, and at most one more behind it, which sees every mail added meanwhile. */
  function deliver(): Promise<void> {
    waiting ??= running.then(() => {
      waiting = null;
      return deliverDueMail(parts, stopper.signal);
    });
    running = waiting.catch(() => undefined);
    return waiting;
  }

  const jobs = [
    repeat('deliver mail', POLL_MS, deliver),
    repeat('measure outbox', 5 * POLL_MS, async () => reportDepth(await outbox.depth())),
    repeat('sweep outbox', HOUR_MS, () => outbox.sweep(clock() - KEPT_MS)),
  ];

  return {
    /** Returns once the mail is stored for delivery; false if the address has had its mails for the day. */
    async send(
      mail: Mail,
      { allowance, expiresAt = Infinity, id = randomUUID() }: SendOptions,
    ): Promise<boolean> {
      const queuedAt = clock();
      const queued = { id, mail, queuedAt, expiresAt: Math.min(expiresAt, queuedAt + KEPT_MS) };
      const added = await outbox.add(queued, quotaFor(mail.to, allowance));
      if (added) void deliver();
      else mailOutcomes.inc({ outcome: 'over_limit' });
      return added;
    },
    async stop(): Promise<void> {
      stopper.abort();
      await Promise.all([running, ...jobs.map((job) => job.stop())]);
      reportDepth(0);
    },
  };
}
