import type { SavedUser } from '@shorthop/client';
import { MAILS_PER_DAY } from '@shorthop/contracts/mail-limits';
import { toast } from '../ui/toasts';

const OVER_THE_LIMIT =
  `No confirmation link was sent: this address has had its ${MAILS_PER_DAY.unconfirmed} mails in 24 hours. ` +
  'Ask for one in Settings tomorrow.';

/** Adds what became of the mail that a new address gets. */
export function announceSaved(done: string, user?: SavedUser): void {
  if (user?.confirmation_sent === false) toast(`${done} ${OVER_THE_LIMIT}`, 'error');
  else toast(user?.confirmation_sent ? `${done} A link to confirm your address is on its way.` : done);
}
