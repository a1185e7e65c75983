import { fieldProblem, Problem } from '@shorthop/contracts';
import type { Mailer } from '@shorthop/mail';
import { hashPassword, hashToken, log, randomToken, type Clock } from '@shorthop/platform';
import type { Account } from '../accounts/account';
import type { AccountChange, Accounts } from '../accounts/accounts';
import type { MailedToken, MailedTokenStore } from './mailed-token-store';
import { confirmation, passwordReset, type Purpose } from './purposes';

export interface AccountMail {
  /** For a call that has done its own work already, and must not fail for want of mail. */
  offerConfirmation(account: Account): Promise<void>;
  resendConfirmation(accountId: string): Promise<void>;
  confirm(token: string): Promise<Account>;
  sendReset(email: string): Promise<void>;
  reset(token: string, password: string): Promise<void>;
}

interface AccountMailParts {
  store: MailedTokenStore;
  accounts: Accounts;
  mailer: Mailer | null;
  publicUrl: string;
  clock: Clock;
}

const deadToken = (): Problem =>
  fieldProblem('invalid_request', 'token', 'is wrong, used or expired; ask for a new link');

export function createAccountMail({
  store,
  accounts,
  mailer,
  publicUrl,
  clock,
}: AccountMailParts): AccountMail {
  function requireMailer(): Mailer {
    if (mailer) return mailer;
    throw new Problem('mail_not_configured', 'This Shorthop cannot send mail. Ask its operator for help.');
  }

  async function send(via: Mailer, purpose: Purpose, account: Account): Promise<void> {
    const token = randomToken();
    const expiresAt = clock() + purpose.lifeMs;
    await store.add({
      hash: hashToken(token),
      accountId: account.id,
      stamp: purpose.stampOf(account),
      expiresAt,
    });
    const { href } = new URL(`${purpose.page}#token=${token}`, publicUrl);
    await via.send(
      { to: account.email, subject: purpose.subject, text: purpose.text(href) },
      { allowance: account.emailVerified ? 'confirmed' : 'unconfirmed', expiresAt },
    );
  }

  async function findLive(purpose: Purpose, token: string): Promise<MailedToken> {
    const found = await store.find(hashToken(token));
    const account = found && found.expiresAt > clock() && (await accounts.findById(found.accountId));
    if (!account || purpose.stampOf(account) !== found.stamp) throw deadToken();
    return found;
  }

  /** The token goes last, so that an outage on the way leaves it usable. Null if another call used it first. */
  async function redeem(
    purpose: Purpose,
    token: MailedToken,
    change: AccountChange,
  ): Promise<Account | null> {
    const account = await accounts.change(token.accountId, (current) => {
      if (purpose.stampOf(current) !== token.stamp) throw deadToken();
      return change;
    });
    return (await store.remove(token.hash)) ? account : null;
  }

  return {
    async offerConfirmation(account) {
      if (!mailer) return;
      await send(mailer, confirmation, account).catch((error: unknown) => {
        log.warn({ err: error }, 'cannot queue a confirmation mail');
      });
    },
    async resendConfirmation(accountId) {
      const via = requireMailer();
      const account = await accounts.findById(accountId);
      if (account && !account.emailVerified) await send(via, confirmation, account);
    },
    async confirm(token) {
      const found = await findLive(confirmation, token);
      const account = await redeem(confirmation, found, { emailVerified: true });
      if (!account) throw deadToken();
      return account;
    },
    async sendReset(email) {
      const via = requireMailer();
      const account = await accounts.findByEmail(email);
      if (account?.standing === 'active') await send(via, passwordReset, account);
    },
    async reset(token, password) {
      const found = await findLive(passwordReset, token);
      // Having read the mail proves the address too.
      await redeem(passwordReset, found, { passwordHash: await hashPassword(password), emailVerified: true });
    },
  };
}
