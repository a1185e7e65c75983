import { mkdir, rename, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { hashToken, toRfc3339 } from '@shorthop/platform';
import type { SendMailOptions } from 'nodemailer';
import type { QueuedMail } from './outbox-store';

/** `refused` is for good. A failure that may pass is thrown. */
export type Delivery = (queued: QueuedMail, signal: AbortSignal) => Promise<'sent' | 'refused'>;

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

/** Any other refusal, such as of our password or our sender address, is one that the operator can mend. */
function refuseBadRecipient(error: unknown): 'refused' {
  const {
    command,
    responseCode = 0,
    rejected,
  } = error as { command?: string; responseCode?: number; rejected?: string[] };
  const isUnknown = command === 'RCPT TO' && [501, 550, 551, 553].includes(responseCode);
  // nodemailer checks the addresses before it asks any server.
  const isMalformed = command === 'API' && rejected !== undefined;
  if (isUnknown || isMalformed) return 'refused';
  throw error;
}

export function createSmtpDelivery(url: string, from: string): Delivery {
  return async (queued, signal) => {
    const { createTransport } = await import('nodemailer');
    const transport = createTransport(url);
    return transport
      .sendMail({ ...compose(queued, from), signal })
      .then(() => 'sent' as const, refuseBadRecipient)
      .finally(() => transport.close());
  };
}

async function writeMailFile(queued: QueuedMail, folder: string, from: string): Promise<'sent'> {
  const { createTransport } = await import('nodemailer');
  const transport = createTransport({ streamTransport: true, buffer: true, newline: 'windows' });
  // Only the head is composed: encoding would break a link across lines, and these files are read as they are.
  const { message: head } = await transport.sendMail({ ...compose(queued, from), text: '' });
  const message = Buffer.concat([head as Buffer, Buffer.from(queued.mail.text.replaceAll('\n', '\r\n'))]);
  const path = join(folder, `${toRfc3339(queued.queuedAt).replaceAll(':', '')}-${stableName(queued)}`);
  await mkdir(folder, { recursive: true, mode: 0o700 });
  await writeFile(`${path}.part`, message, { mode: 0o600 });
  await rename(`${path}.part`, `${path}.eml`);
  return 'sent';
}

export function createFileDelivery(folder: string, from: string): Delivery {
  return (queued) => writeMailFile(queued, folder, from).catch(refuseBadRecipient);
}
