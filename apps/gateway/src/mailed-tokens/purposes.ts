import type { MAILS_PER_DAY } from '@shorthop/contracts';
import { DAY_MS, hashToken, HOUR_MS } from '@shorthop/platform';
import { passwordStampOf, type Account } from '../accounts/account';

export interface Purpose {
  page: string;
  lifeMs: number;
  allowance: keyof typeof MAILS_PER_DAY;
  subject: string;
  text(link: string): string;
  /** A token works only while this returns what it did when the token was mailed. */
  stampOf(account: Account): string;
}

export const confirmation: Purpose = {
  page: '/app/confirm',
  lifeMs: DAY_MS,
  allowance: 'unconfirmed',
  subject: 'Confirm your email address',
  text: (link) =>
    `This address was given for a Shorthop account. To confirm that it is yours, open this link:\n\n${link}\n\n` +
    'The link works once, for 24 hours. If this was not you, ignore this mail.\n',
  stampOf: ({ email }) => hashToken(`confirm ${email}`),
};

export const passwordReset: Purpose = {
  page: '/app/reset-password',
  lifeMs: HOUR_MS,
  allowance: 'reset',
  subject: 'Reset your password',
  text: (link) =>
    `To choose a new password for your Shorthop account, open this link:\n\n${link}\n\n` +
    'The link works once, for one hour. If you did not ask for it, ignore this mail: your password stays as it is.\n',
  stampOf: (account) => hashToken(`reset ${account.email} ${passwordStampOf(account)}`),
};
