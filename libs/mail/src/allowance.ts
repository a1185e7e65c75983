import { DAY_MS, hashToken } from '@shorthop/platform';

/** Each is counted apart, so that mail which a stranger can cause never uses up the room for the rest. */
const MAILS_A_DAY = {
  /** To an address that nobody has shown to be theirs. */
  unconfirmed: 3,
  /** To a confirmed address, at a request that anyone can make. */
  confirmed: 5,
  reminder: 4,
};

export type Allowance = keyof typeof MAILS_A_DAY;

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
  return { key: hashToken(`${allowance} ${mailboxOf(address)}`), limit: MAILS_A_DAY[allowance] };
}
