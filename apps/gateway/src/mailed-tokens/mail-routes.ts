import { operations } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Router } from 'express';
import type { OwnerSync } from '../accounts/owner-sync';
import type { Limiter } from '../rate-limits/limiter';
import type { AccountMail } from './account-mail';

interface MailRouteParts {
  accountMail: AccountMail;
  ownerSync: OwnerSync;
  limiter: Limiter;
}

export function serveAccountMail(router: Router, { accountMail, ownerSync, limiter }: MailRouteParts): void {
  route(router, operations.resendVerification, async ({ caller, request }) => {
    await limiter.charge('mailRequests', limiter.addressOf(request));
    await accountMail.resendConfirmation(caller.id);
    return { status: 202 };
  });

  route(router, operations.verifyEmail, async ({ body }) => {
    // At once, so that the very next reminder can reach this address.
    await ownerSync.push(await accountMail.confirm(body.token));
    return { status: 204 };
  });

  route(router, operations.forgotPassword, async ({ body, request }) => {
    await limiter.charge('mailRequests', limiter.addressOf(request));
    await accountMail.sendReset(body.email);
    return { status: 202 };
  });

  route(router, operations.resetPassword, async ({ body, request }) => {
    // A reset costs a password hash, as a sign-in does.
    await limiter.charge('signIns', limiter.addressOf(request));
    const account = await accountMail.reset(body.token, body.password, body.keep_api_keys ?? false);
    if (account) await ownerSync.push(account);
    return { status: 204 };
  });
}
