import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashToken } from '@shorthop/platform';
import type { SendMailOptions } from 'nodemailer';
import { fileTimeOf } from './mail-files';
import type { QueuedMail } from './outbox-store';

/** Throws unless the mail was sent. `failureOf` says whether to try again. */
export type Delivery = (queued: QueuedMail, signal: AbortSignal) => Promise<void>;

/** The same for every attempt, so that an inbox can drop a mail that arrives twice. */
function stableName({ id }: QueuedMail): string {
  return hashToken(id).slice(0, 22);
}

function compose(queued: QueuedMail, from: string): SendMailOptions {
  const { to, subject, text, unsubscribeUrl } = queued.mail;
  const unsubscribe = unsubscribeUrl && {
    // Folded or encoded, the address would be of no use to a mail program.
    'List-Unsubscribe': { prepared: true, value: `<${unsubscribeUrl}>` },
    'List-Unsubscribe-Post': 'List-Unsubscribe=One-Click',
  };
  return {
    from,
    to: { name: '', address: to },
    subject,
    text,
    date: new Date(queued.queuedAt),
    messageId: `<${stableName(queued)}@${from.replace(/^.*@|>\s*$/g, '')}>`,
    headers: { 'Auto-Submitted': 'auto-generated', ...unsubscribe },
  };
}

export function createSmtpDelivery(url: string, from: string): Delivery {
  return async (queued, signal) => {
    const { createTransport } = await import('nodemailer');
    const transport = createTransport(url);
    await transport.sendMail({ ...compose(queued, from), signal }).finally(() => transport.close());
  };
}

async function writeMailFile(queued: QueuedMail, folder: string, from: string): Promise<void> {
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  // Only the head is composed: encoding would break a link across lines, and these files are read as they are.
  const { message: head } = await transport.sendMail({ ...compose(queued, from), text: '' });
  const message = Buffer.concat([head as Buffer, Buffer.from(queued.mail.text.replaceAll('\n', '\r\n'))]);
  const path = join(folder, `${fileTimeOf(queued.queuedAt)}-${stableName(queued)}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${path}.part`, message, { mode: 0o600 });
  await rename(`${path}.part`, `${path}.eml`);
}

export function createFileDelivery(folder: string, from: string): Delivery {
  return (queued) => writeMailFile(queued, folder, from);
}
