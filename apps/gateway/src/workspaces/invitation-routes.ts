import { authorize, operations, Problem, type Access } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { toRfc3339 } from '@shorthop/platform';
import type { Router } from 'express';
import { noSuchAccount, type Accounts } from '../accounts/accounts';
import { invitationViewOf, isByAdministrator, type Invitations } from './invitations';
import { workspaceViewOf } from './workspace';

interface InvitationRouteParts {
  access: Access;
  accounts: Accounts;
  invitations: Invitations;
  defaultTtlSeconds: number | null;
}

export function serveInvitations(
  router: Router,
  { access, accounts, invitations, defaultTtlSeconds }: InvitationRouteParts,
): void {
  route(router, operations.createInvitation, async ({ caller, params, body, request }) => ({
    status: 201,
    body: await invitations.invite(caller, { ...body, workspaceId: params.id }, request),
  }));

  route(router, operations.listInvitations, async ({ caller, params }) => {
    authorize(caller, 'manageWorkspace', params.id);
    return {
      status: 200,
      body: { invitations: (await invitations.listIn(params.id)).map(invitationViewOf) },
    };
  });

  route(router, operations.revokeInvitation, async ({ caller, params }) => {
    authorize(caller, 'manageWorkspace', params.id);
    if (await invitations.revoke(params.invitation_id, params.id)) return { status: 204 };
    throw new Problem('not_found', 'This workspace has no invitation with this id. It may have been used.');
  });

  route(router, operations.previewInvitation, async ({ body }) => {
    const invitation = await invitations.find(body.token);
    const { email, role, workspace, inviter, expiresAt } = invitation;
    return {
      status: 200,
      body: {
        email,
        role,
        workspace_name: workspace?.name ?? null,
        invited_by: inviter.email,
        expires_at: toRfc3339(expiresAt),
        can_sign_up: access !== 'private' || isByAdministrator(invitation),
      },
    };
  });

  route(router, operations.acceptInvitation, async ({ caller, body }) => {
    const account = await accounts.findById(caller.id);
    if (!account) throw noSuchAccount();
    const workspace = await invitations.redeem(await invitations.findFor(account.email, body.token), account);
    return { status: 200, body: workspaceViewOf(workspace, account.id, defaultTtlSeconds) };
  });
}
