import { fieldProblem, operations, Problem, type AdminUserView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { log } from '@shorthop/platform';
import type { Router } from 'express';
import { userViewOf, type Account } from '../accounts/account';
import { noSuchAccount, type Accounts } from '../accounts/accounts';
import type { ApiKeyStore } from '../api-keys/api-key-store';
import { apiKeyViewOf } from '../api-keys/api-key-view';
import type { Invitations } from '../workspaces/invitations';
import { administer } from './administer';
import { requireAdministrator } from './require-administrator';
import { searchAccounts } from './search-accounts';

interface AdminUserParts {
  accounts: Accounts;
  apiKeys: ApiKeyStore;
  invitations: Invitations;
}

function viewOf(account: Account): AdminUserView {
  return {
    ...userViewOf(account),
    active: !account.isDeactivated,
    suspended: account.standing === 'suspended',
    single_sign_on: Boolean(account.identity),
  };
}

/** So the last administrator cannot lock everyone out, nor a stolen session drop its account's second factor. */
const notYourOwn = (): Problem =>
  new Problem('forbidden', 'Only another administrator can do this to your account.');

export function serveAdminUsers(router: Router, { accounts, apiKeys, invitations }: AdminUserParts): void {
  async function existing(id: string, callerId: string): Promise<Account> {
    const account = await accounts.findById(id === 'me' ? callerId : id);
    if (!account) throw noSuchAccount();
    return account;
  }

  route(router, operations.listUsers, async ({ query }) => {
    const cursor = Buffer.from(query.cursor ?? '', 'base64url').toString();
    const { found, next } = await searchAccounts(accounts, { ...query, cursor });
    const next_cursor = next && Buffer.from(next).toString('base64url');
    return { status: 200, body: { users: found.map(viewOf), next_cursor } };
  });

  route(router, operations.inviteUser, async ({ caller, body: { email }, request }) => {
    if (await accounts.findByEmail(email))
      throw fieldProblem('email_taken', 'email', 'has an account already');
    return {
      status: 201,
      body: await invitations.invite(caller, { email, workspaceId: null, role: null }, request),
    };
  });

  route(router, operations.administerUser, async ({ caller, params, body }) => {
    await requireAdministrator(accounts, caller);
    const account = await existing(params.id, caller.id);
    const isOwn = account.id === caller.id;
    if (isOwn && (body.role === 'user' || body.active === false)) throw notYourOwn();
    // Writing one's own role or state again could undo another administrator's change of the same moment.
    const { active, ...change }: typeof body = isOwn ? { plan: body.plan } : body;
    const changed = await administer({ accounts, apiKeys }, account, change, active);
    log.info({ admin: caller.id, account: account.id, change: body }, 'an administrator changed an account');
    return { status: 200, body: viewOf(changed) };
  });

  route(router, operations.listUserKeys, async ({ caller, params }) => {
    const { id } = await existing(params.id, caller.id);
    return { status: 200, body: { api_keys: (await apiKeys.listOf(id)).map(apiKeyViewOf) } };
  });

  route(router, operations.resetUserTotp, async ({ caller, params }) => {
    const { id } = await existing(params.id, caller.id);
    if (id === caller.id) throw notYourOwn();
    await accounts.change(id, () => ({ totp: null, pendingTotpSecret: null }));
    log.info({ admin: caller.id, account: id }, 'an administrator reset a second factor');
    return { status: 204 };
  });
}
