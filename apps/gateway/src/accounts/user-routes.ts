import { can, operations, Problem, type Access, type AccountCaller } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { hashPassword } from '@shorthop/platform';
import type { Router } from 'express';
import { sessionIdOf } from '../callers/identify';
import type { AccountMail } from '../mailed-tokens/account-mail';
import type { Limiter } from '../rate-limits/limiter';
import type { Sessions } from '../sessions/sessions';
import { leaveBeforeDeletion } from '../workspaces/account-deletion';
import { isByAdministrator, type Invitations } from '../workspaces/invitations';
import type { MemberParts } from '../workspaces/members';
import { userViewOf, type Account } from './account';
import { noSuchAccount, type AccountChange, type Accounts } from './accounts';
import type { ChangeWithProof } from './reauthentication';

interface UserParts {
  access: Access;
  accounts: Accounts;
  accountMail: AccountMail;
  sessions: Sessions;
  limiter: Limiter;
  changeWithProof: ChangeWithProof;
  invitations: Invitations;
  members: MemberParts;
}

function requireOwn(id: string, caller: AccountCaller): void {
  if (id !== 'me' && id !== caller.id) throw new Problem('forbidden', 'This is not your account.');
}

/** What is left of an account while its links are being erased. Its address is free again at once. */
function erased({ id }: Account): AccountChange {
  return {
    standing: 'deleted',
    firstname: '',
    lastname: '',
    email: id,
    emailVerified: false,
    passwordHash: '',
    identity: null,
    totp: null,
    pendingTotpSecret: null,
  };
}

export function serveUsers(
  router: Router,
  { access, accounts, accountMail, sessions, limiter, invitations, members, changeWithProof }: UserParts,
): void {
  async function existing(id: string): Promise<Account> {
    const account = await accounts.findById(id);
    if (!account) throw noSuchAccount();
    return account;
  }

  route(router, operations.signUp, async ({ body, request }) => {
    const invitation =
      body.invitation === undefined
        ? null
        : await invitations.findFor(body.email, body.invitation, 'invitation');
    if (access === 'private' && !(invitation && isByAdministrator(invitation)))
      throw new Problem(
        'forbidden',
        'Sign-up is closed. Ask the operator for an account, or an administrator for an invitation.',
      );
    await limiter.charge('signUps', limiter.addressOf(request));
    const account = await accounts.create(body);
    if (invitation) await invitations.redeem(invitation, account);
    const confirmation_sent = await accountMail.offerConfirmation(account);
    return { status: 201, body: { ...userViewOf(account), confirmation_sent } };
  });

  route(router, operations.getUser, async ({ caller, params }) => {
    if (!can(caller, 'moderate', null)) requireOwn(params.id, caller);
    return { status: 200, body: userViewOf(await existing(params.id === 'me' ? caller.id : params.id)) };
  });

  route(router, operations.editUser, async ({ caller, params, body, response }) => {
    requireOwn(params.id, caller);
    const { current_password, password, email = caller.email, ...names } = body;
    const isNewEmail = email !== caller.email;
    // A password that was sent is checked even if nothing needs it, since the answer would seem to confirm it.
    if (!isNewEmail && password === undefined && current_password === undefined) {
      return { status: 200, body: userViewOf(await accounts.change(caller.id, () => names)) };
    }
    const sessionId = sessionIdOf(response);
    const proof = { field: 'current_password', password: current_password, sessionId };
    const account = await changeWithProof(caller.id, proof, async () => {
      const passwordHash = password === undefined ? undefined : await hashPassword(password);
      return () => ({ ...names, passwordHash, ...(isNewEmail && { email, emailVerified: false }) });
    });
    if (password !== undefined && sessionId) await sessions.keepAlive(sessionId, account);
    const confirmation_sent = isNewEmail ? await accountMail.offerConfirmation(account) : undefined;
    return { status: 200, body: { ...userViewOf(account), confirmation_sent } };
  });

  route(router, operations.deleteUser, async ({ caller, params, body, response }) => {
    requireOwn(params.id, caller);
    const proof = { field: 'password', password: body.password, sessionId: sessionIdOf(response) };
    const account = await changeWithProof(caller.id, proof, async () => {
      await leaveBeforeDeletion(members, caller, body.move_links_to);
      return (current) => ({ ...erased(current), moveLinksTo: body.move_links_to });
    });
    // At once, so that colleagues see the member gone and the links arrive. The background sync finishes the rest.
    if (account.usesWorkspaces) await members.ownerSync.push(account);
    return { status: 202 };
  });
}
