import { MAILS_PER_DAY } from '@shorthop/contracts';
import { DAY_MS, hashToken } from '@shorthop/platform';

export type Allowance = keyof typeof MAILS_PER_DAY;

export const ALLOWANCE_WINDOW_MS = DAY_MS;

export interface Quota {
  /** A hash, so that the address is not kept after its mail. */
  key: string;
  /** Mails within `ALLOWANCE_WINDOW_MS`, by all senders together. */
  limit: number;
}

/** Spellings that reach one inbox count as one: a `+tag` anywhere, and dots at Gmail. */
function mailboxOf(address: string): string {
  const [user = '', domain = ''] = address.toLowerCase().split('@');
  const untagged = user.replace(/\+.*/, '');
  const isGmail = domain === 'gmail.com' || domain === 'googlemail.com';
  return isGmail ? `${untagged.replaceAll('.', '')}@gmail.com` : `${untagged}@${domain}`;
}

export function quotaFor(address: string, allowance: Allowance): Quota {
  return { key: hashToken(`${allowance} ${mailboxOf(address)}`), limit: MAILS_PER_DAY[allowance] };
}
