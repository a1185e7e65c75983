import { join } from 'node:path';
import {
  createFileDelivery,
  createMailer,
  createSmtpDelivery,
  sweepMailFiles,
  type Delivery,
  type Mailer,
  type OutboxStore,
} from '@shorthop/mail';
import type { Stoppable } from '@shorthop/platform';
import * as z from 'zod';
import type { Settings } from './settings';
import { isLoopback, settingError } from './values';

const SENDER = /^(?:[^\s<>@]+@[^\s<>@]+|[^\p{Cc}<>]*<[^\s<>@]+@[^\s<>@]+>)$/u;

/** Otherwise whoever is on the way could strip the offer of STARTTLS, and would be sent the password in the clear. */
function requiringTlsForPassword(text: string): string {
  const url = new URL(text);
  if (url.protocol !== 'smtp:' || url.password === '' || isLoopback(url.hostname)) return text;
  if (url.searchParams.has('requireTLS') || url.searchParams.has('ignoreTLS')) return text;
  url.searchParams.set('requireTLS', 'true');
  return url.href;
}

export const mailSettings = {
  SMTP_URL: z
    .url({
      protocol: /^smtps?$/,
      hostname: /./,
      error: 'must be like smtps://user:password@mail.example.com, with special characters percent-encoded',
    })
    .transform(requiringTlsForPassword)
    .optional()
    .describe('The mail server. Without it, mail goes to `DATA_DIR/mail` when local, and is otherwise off.'),
  MAIL_FROM: z
    .string()
    .regex(SENDER, 'must be an address, such as links@example.com or Shorthop <links@example.com>')
    .optional()
    .describe('The sender of every mail. Needed with `SMTP_URL`.'),
};

const mailFolderIn = (dataDir: string): string => join(dataDir, 'mail');

function deliveryFor({ SMTP_URL, MAIL_FROM, DATA_DIR, isLocal }: Settings): Delivery | null {
  if (SMTP_URL === undefined) {
    return isLocal
      ? createFileDelivery(mailFolderIn(DATA_DIR), MAIL_FROM ?? 'Shorthop <shorthop@localhost>')
      : null;
  }
  if (MAIL_FROM === undefined)
    throw settingError('MAIL_FROM', 'is needed too, since SHORTHOP_SMTP_URL is set');
  return createSmtpDelivery(SMTP_URL, MAIL_FROM);
}

/** Runs wherever mail goes now, since the folder may hold mail from before `SMTP_URL` was set. */
export function sweepMailFolder({ DATA_DIR }: Settings): Stoppable {
  return sweepMailFiles(mailFolderIn(DATA_DIR), Date.now);
}

/** Null when mail has nowhere to go. */
export function mailerFor(settings: Settings, outbox: OutboxStore): Mailer | null {
  const delivery = deliveryFor(settings);
  return delivery && createMailer({ outbox, delivery, clock: Date.now });
}
