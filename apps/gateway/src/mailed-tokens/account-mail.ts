import { fieldProblem, MAILS_PER_DAY, Problem } from '@shorthop/contracts';
import type { Mailer } from '@shorthop/mail';
import { DAY_MS, hashPassword, hashToken, log, randomToken, SECOND_MS, type Clock } from '@shorthop/platform';
import { canSignIn, type Account } from '../accounts/account';
import type { AccountChange, Accounts } from '../accounts/accounts';
import type { ApiKeyStore } from '../api-keys/api-key-store';
import type { MailedToken, MailedTokenStore } from './mailed-token-store';
import { confirmation, passwordReset, type Purpose } from './purposes';

export type AccountMail = ReturnType<typeof createAccountMail>;

interface AccountMailParts {
  store: MailedTokenStore;
  accounts: Accounts;
  apiKeys: ApiKeyStore;
  mailer: Mailer | null;
  publicUrl: string;
  clock: Clock;
}

const invalidToken = (): Problem =>
  fieldProblem('invalid_request', 'token', 'is wrong, used or expired; ask for a new link');

export function createAccountMail({ store, accounts, apiKeys, mailer, publicUrl, clock }: AccountMailParts) {
  function requireMailer(): Mailer {
    if (mailer) return mailer;
    throw new Problem('mail_not_configured', 'This Shorthop cannot send mail. Ask its operator for help.');
  }

  /** False if the address has had its mails for the day. */
  async function send(via: Mailer, purpose: Purpose, account: Account): Promise<boolean> {
    const token = randomToken();
    const expiresAt = clock() + purpose.lifeMs;
    await store.add({
      hash: hashToken(token),
      accountId: account.id,
      stamp: purpose.stampOf(account),
      expiresAt,
    });
    const { href } = new URL(`${purpose.page}#token=${token}`, publicUrl);
    return via.send(
      { to: account.email, subject: purpose.subject, text: purpose.text(href) },
      { allowance: purpose.allowance, expiresAt },
    );
  }

  async function findValid(purpose: Purpose, token: string): Promise<[MailedToken, Account]> {
    const found = await store.find(hashToken(token));
    const account = found && found.expiresAt > clock() && (await accounts.findById(found.accountId));
    if (!account || purpose.stampOf(account) !== found.stamp) throw invalidToken();
    return [found, account];
  }

  /** Removes the token last, so that an outage midway leaves it usable. Null if another call used it first. */
  async function redeem(
    purpose: Purpose,
    token: MailedToken,
    change: AccountChange,
  ): Promise<Account | null> {
    const account = await accounts.change(token.accountId, (current) => {
      if (purpose.stampOf(current) !== token.stamp) throw invalidToken();
      return change;
    });
    return (await store.remove(token.hash)) ? account : null;
  }

  return {
    /** Never throws, since the sign-up or change of email has happened. Undefined if mail is off or failing. */
    async offerConfirmation(account: Account): Promise<boolean | undefined> {
      if (!mailer) return undefined;
      return send(mailer, confirmation, account).catch((error: unknown) => {
        log.warn({ err: error }, 'cannot queue a confirmation mail');
        return undefined;
      });
    },
    async resendConfirmation(accountId: string): Promise<void> {
      const via = requireMailer();
      const account = await accounts.findById(accountId);
      if (!account || account.emailVerified || (await send(via, confirmation, account))) return;
      const detail =
        `This address has had ${MAILS_PER_DAY.unconfirmed} mails in 24 hours, which is the limit until it is confirmed. ` +
        'Use the link in an earlier one, or try again tomorrow.';
      throw new Problem('rate_limited', detail, { retryAfterSeconds: DAY_MS / SECOND_MS });
    },
    async confirm(token: string): Promise<Account> {
      const [found] = await findValid(confirmation, token);
      const account = await redeem(confirmation, found, { emailVerified: true });
      if (!account) throw invalidToken();
      return account;
    },
    /** Says nothing of what it did, which would reveal whether the address has an account. */
    async sendReset(email: string): Promise<void> {
      const via = requireMailer();
      const account = await accounts.findByEmail(email);
      if (account && canSignIn(account)) await send(via, passwordReset, account);
    },
    async reset(token: string, password: string, keepApiKeys: boolean): Promise<Account | null> {
      const [found, { id, emailVerified }] = await findValid(passwordReset, token);
      const passwordHash = await hashPassword(password);
      // Until the address is confirmed, whoever made the keys may not be its owner.
      const endsKeys = !keepApiKeys || !emailVerified;
      // First, so that an outage cannot leave the token spent and the keys working.
      if (endsKeys) await apiKeys.removeAllOf(id);
      // Having read the mail proves the address too.
      const change = { passwordHash, emailVerified: true };
      // Whoever gave an unconfirmed address must not keep a way in through single sign-on either.
      const account = await redeem(
        passwordReset,
        found,
        emailVerified ? change : { ...change, identity: null },
      );
      // Again, for a key that an old session made between the two steps.
      if (endsKeys) await apiKeys.removeAllOf(id);
      return account;
    },
  };
}
