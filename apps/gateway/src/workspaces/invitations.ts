import { randomUUID } from 'node:crypto';
import type { IncomingMessage } from 'node:http';
import {
  authorize,
  can,
  fieldProblem,
  Problem,
  type AccountCaller,
  type InvitationView,
  type NewInvitationView,
} from '@shorthop/contracts';
import type { Mailer } from '@shorthop/mail';
import { DAY_MS, hashToken, log, randomToken, toRfc3339, type Clock } from '@shorthop/platform';
import { canSignIn, type Account } from '../accounts/account';
import type { Limiter } from '../rate-limits/limiter';
import type { Invitation, InvitationStore } from './invitation-store';
import { join, type MemberParts } from './members';
import { personalWorkspaceOf, roleIn, type Workspace } from './workspace';
import { refuseIfPersonal } from './workspaces';

const LIFE_MS = 7 * DAY_MS;
const MAX_OPEN_INVITATIONS = 500;

interface InvitationParts extends MemberParts {
  store: InvitationStore;
  limiter: Limiter;
  mailer: Mailer | null;
  publicUrl: string;
  clock: Clock;
}

/** An invitation that can be used now. */
export interface OpenInvitation extends Invitation {
  inviter: Account;
  workspace: Workspace | null;
}

type InvitationRequest = Pick<Invitation, 'email' | 'workspaceId' | 'role'>;

const invalidInvitation = (field: string): Problem =>
  fieldProblem('invalid_request', field, 'is wrong, used, revoked or expired; ask for a new invitation');

export function invitationViewOf({ id, email, role, createdAt, expiresAt }: Invitation): InvitationView {
  return { id, email, role, created_at: toRfc3339(createdAt), expires_at: toRfc3339(expiresAt) };
}

/** Only such an invitation makes an account in a private instance. */
export const isByAdministrator = ({ inviter }: OpenInvitation): boolean => inviter.role === 'admin';

function takesInvitationsBy(workspace: Workspace | null, accountId: string): workspace is Workspace {
  return workspace?.deletedAt === null && !workspace.isSuspended && roleIn(workspace, accountId) === 'owner';
}

/** An invitation lasts only while its maker could still make it, so nobody who leaves keeps a way back in. */
async function open(
  { accounts, workspaces, clock }: InvitationParts,
  invitation: Invitation | null,
): Promise<OpenInvitation | null> {
  if (!invitation || invitation.expiresAt <= clock()) return null;
  const inviter = await accounts.findById(invitation.invitedBy);
  if (!inviter || !canSignIn(inviter)) return null;
  if (invitation.workspaceId === null)
    return inviter.role === 'admin' ? { ...invitation, inviter, workspace: null } : null;
  const workspace = await workspaces.findById(invitation.workspaceId);
  return takesInvitationsBy(workspace, inviter.id) ? { ...invitation, inviter, workspace } : null;
}

async function openAll(parts: InvitationParts, invitations: Invitation[]): Promise<OpenInvitation[]> {
  return (await Promise.all(invitations.map((each) => open(parts, each)))).filter((each) => each !== null);
}

async function checkWorkspace(
  { accounts, workspaces, store, clock }: InvitationParts,
  caller: AccountCaller,
  id: string,
  email: string,
): Promise<void> {
  authorize(caller, 'manageWorkspace', id);
  refuseIfPersonal(caller, id, 'shared');
  const [workspace, account] = await Promise.all([workspaces.findById(id), accounts.findByEmail(email)]);
  if (workspace && account && roleIn(workspace, account.id))
    throw fieldProblem('already_member', 'email', 'belongs to a member; change their role instead');
  const others = (await store.listIn(id)).filter((each) => each.expiresAt > clock() && each.email !== email);
  if (others.length >= MAX_OPEN_INVITATIONS)
    throw new Problem(
      'forbidden',
      `A workspace can have ${MAX_OPEN_INVITATIONS} open invitations. Revoke one first.`,
    );
}

/** Anyone can have this sent to any address, so it holds nothing that they typed: no name, not even the workspace's. */
async function mail(
  { mailer }: InvitationParts,
  { email, workspaceId, expiresAt }: Invitation,
  url: string,
): Promise<boolean> {
  if (!mailer) return false;
  const subject = `You are invited to ${workspaceId === null ? 'Shorthop' : 'a Shorthop workspace'}`;
  const text =
    `${subject}. To see who invited you, and to accept, open this link:\n\n${url}\n\n` +
    'The link works once, for this address, for a week. If you did not expect it, ignore this mail.\n';
  try {
    return await mailer.send({ to: email, subject, text }, { allowance: 'invitation', expiresAt });
  } catch (error) {
    // The invitation is stored, and its link can still be copied.
    log.warn({ err: error }, 'cannot queue an invitation mail');
    return false;
  }
}

async function invite(
  parts: InvitationParts,
  caller: AccountCaller,
  { email, workspaceId, role }: InvitationRequest,
  request: IncomingMessage,
): Promise<NewInvitationView> {
  const { store, limiter, publicUrl, clock } = parts;
  if (workspaceId === null) authorize(caller, 'moderate', null);
  else await checkWorkspace(parts, caller, workspaceId, email);
  if (!can(caller, 'exceedQuotas', null)) {
    // By address too, since accounts may cost nothing to make.
    await limiter.charge('invitations', caller.id);
    await limiter.charge('invitations', limiter.addressOf(request));
  }
  const earlier = (await store.listFor(email)).filter((each) => each.workspaceId === workspaceId);
  const token = randomToken();
  const createdAt = clock();
  const invitation = {
    id: randomUUID(),
    tokenHash: hashToken(token),
    email,
    workspaceId,
    role,
    invitedBy: caller.id,
    createdAt,
    expiresAt: createdAt + LIFE_MS,
  };
  for (const { id } of earlier) await store.remove(id);
  await store.add(invitation);
  const { href: url } = new URL(`/app/invitation#token=${token}`, publicUrl);
  return { ...invitationViewOf(invitation), url, token, mailed: await mail(parts, invitation, url) };
}

async function redeem(parts: InvitationParts, opened: OpenInvitation, account: Account): Promise<Workspace> {
  const { inviter, workspace, ...invitation } = opened;
  // Removed first, so that only one of two uses, or of a use and a revocation, succeeds.
  if (!(await parts.store.remove(invitation.id))) throw invalidInvitation('token');
  if (!workspace) return personalWorkspaceOf(account);
  try {
    return await join(parts, workspace, account.id, (current) => {
      if (!takesInvitationsBy(current, inviter.id)) throw invalidInvitation('token');
      return { role: roleIn(current, account.id) ?? invitation.role ?? 'viewer' };
    });
  } catch (error) {
    await parts.store.add(invitation);
    throw error;
  }
}

export type Invitations = ReturnType<typeof createInvitations>;

/** The inviter can copy the token, so using it proves nothing about the address, and never confirms it. */
export function createInvitations(parts: InvitationParts) {
  const { store } = parts;

  async function find(token: string, field = 'token'): Promise<OpenInvitation> {
    const invitation = await open(parts, await store.findByHash(hashToken(token.trim())));
    if (!invitation) throw invalidInvitation(field);
    return invitation;
  }

  return {
    invite: (caller: AccountCaller, invitation: InvitationRequest, request: IncomingMessage) =>
      invite(parts, caller, invitation, request),
    /** Throws unless the token is an open invitation's. `field` names it in the refusal. */
    find,
    /** Also throws if the invitation is for another address. */
    async findFor(email: string, token: string, field = 'token'): Promise<OpenInvitation> {
      const invitation = await find(token, field);
      if (invitation.email === email) return invitation;
      throw fieldProblem('forbidden', field, 'is for another email address; use the one that was invited');
    },
    /** For someone who has proved the address by other means. */
    findByAdministrator: async (email: string): Promise<OpenInvitation | null> =>
      (await openAll(parts, await store.listFor(email))).find(isByAdministrator) ?? null,
    listIn: async (workspaceId: string): Promise<OpenInvitation[]> =>
      openAll(parts, await store.listIn(workspaceId)),
    /** Uses the invitation up, and answers the workspace that the account is then in. */
    redeem: (invitation: OpenInvitation, account: Account) => redeem(parts, invitation, account),
    /** False if the workspace has no such invitation. */
    revoke: async (id: string, workspaceId: string): Promise<boolean> =>
      (await store.listIn(workspaceId)).some((each) => each.id === id) && store.remove(id),
    async revokeAllBy(accountId: string, workspaceId: string): Promise<void> {
      for (const { id, invitedBy } of await store.listIn(workspaceId))
        if (invitedBy === accountId) await store.remove(id);
    },
    async revokeAllTo(email: string, workspaceId: string): Promise<void> {
      for (const invitation of await store.listFor(email))
        if (invitation.workspaceId === workspaceId) await store.remove(invitation.id);
    },
  };
}
