import * as z from 'zod';
import { scopeSchema, workspaceRoleSchema } from './caller';
import { emailSchema, lineOfText, pageQueryFields, timeSchema, tokenSchema } from './fields';
import { MAX_TTL_SECONDS } from './links';
import type { Operations } from './operation';

const workspaceNameSchema = lineOfText(100).trim().min(1, 'must not be blank');

const defaultTtlSchema = z
  .union([z.int().min(1).max(MAX_TTL_SECONDS), z.null(), z.literal('instance')], {
    error: 'must be seconds from 1 up to 100 years, null for never, or "instance"',
  })
  .describe("The seconds that a new link lasts. Null for never; `instance` follows the instance's default.");

const workspaceFields = {
  id: z.string(),
  name: z.string(),
  members: z.int().describe('How many it has.'),
  suspended: z.boolean().describe('If true, its links are blocked and its members can only read.'),
  created_at: timeSchema,
  erase_at: timeSchema.nullable().describe('For a deleted workspace: until when it can be restored.'),
};

const workspaceSchema = z
  .object({
    ...workspaceFields,
    role: workspaceRoleSchema.describe('Yours.'),
    personal: z.boolean().describe('A personal workspace cannot be shared, renamed or deleted.'),
    default_ttl: z.int().nullable().describe('The seconds that a new link lasts. Null for never.'),
    default_ttl_inherited: z.boolean().describe("True if `default_ttl` is the instance's."),
  })
  .meta({ id: 'Workspace' });
export type WorkspaceView = z.infer<typeof workspaceSchema>;

const memberSchema = z
  .object({
    id: z.string().describe("The account's."),
    email: z.string(),
    firstname: z.string(),
    lastname: z.string(),
    role: workspaceRoleSchema,
    active: z.boolean().describe('False while the account is deactivated or suspended.'),
  })
  .meta({ id: 'Member' });
export type MemberView = z.infer<typeof memberSchema>;

const adminWorkspaceSchema = z
  .object({
    ...workspaceFields,
    owners: z.array(memberSchema),
    orphaned: z.boolean().describe('True if no owner can sign in.'),
  })
  .meta({ id: 'AdminWorkspace' });
export type AdminWorkspaceView = z.infer<typeof adminWorkspaceSchema>;

const invitationSchema = z
  .object({
    id: z.string(),
    email: z.string(),
    role: workspaceRoleSchema.nullable().describe('Null for an invitation to the instance alone.'),
    created_at: timeSchema,
    expires_at: timeSchema,
  })
  .meta({ id: 'Invitation' });
export type InvitationView = z.infer<typeof invitationSchema>;

export const newInvitationSchema = invitationSchema
  .extend({
    url: z.string().describe('The link to pass on. Shown once.'),
    token: z.string(),
    mailed: z
      .boolean()
      .describe('False without mail, or if the address has had its invitations for the day.'),
  })
  .meta({ id: 'NewInvitation' });
export type NewInvitationView = z.infer<typeof newInvitationSchema>;

const invitationPreviewSchema = z
  .object({
    email: z.string(),
    role: workspaceRoleSchema.nullable(),
    workspace_name: z.string().nullable().describe('Null for an invitation to the instance alone.'),
    invited_by: z.string().describe('An email address.'),
    expires_at: timeSchema,
    can_sign_up: z.boolean().describe('Whether `POST /auth/sign-up` takes it.'),
  })
  .meta({ id: 'InvitationPreview' });
export type InvitationPreview = z.infer<typeof invitationPreviewSchema>;

const memberKeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    scopes: z.array(scopeSchema).nullable(),
    created_at: timeSchema,
    last_used_at: timeSchema.nullable(),
  })
  .meta({ id: 'MemberKey' });
export type MemberKeyView = z.infer<typeof memberKeySchema>;

/** What an administrator can do to a workspace, as the record of actions names it. */
export const workspaceActionSchema = z.enum(['suspend_workspace', 'unsuspend_workspace', 'assign_owner']);

const signedIn = { service: 'gateway', access: 'account', maxBodyBytes: 32 * 1024 } as const;
const oneWorkspace = { ...signedIn, params: z.object({ id: z.string() }) };
const oneMember = {
  ...signedIn,
  path: '/workspaces/{id}/members/{user_id}',
  params: z.object({ id: z.string(), user_id: z.string().describe('`me` stands for the caller.') }),
};
const byToken = { ...signedIn, method: 'post', body: z.strictObject({ token: tokenSchema }) } as const;
const LINKS_FOLLOW = '202 means that some of its links are still to follow.';
const suspension = {
  ...oneWorkspace,
  access: 'admin',
  path: '/admin/workspaces/{id}/suspend',
  description: LINKS_FOLLOW,
  responses: { 202: null, 204: null },
} as const;

export const workspaceOperations = {
  createWorkspace: {
    ...signedIn,
    method: 'post',
    path: '/workspaces',
    summary: 'Make a workspace, with you as its owner',
    body: z.strictObject({ name: workspaceNameSchema, default_ttl: defaultTtlSchema.optional() }),
    responses: { 201: workspaceSchema },
  },
  listWorkspaces: {
    ...signedIn,
    allowsLimitedKeys: true,
    method: 'get',
    path: '/workspaces',
    summary: 'List your workspaces: the personal one, then the others by name',
    query: z.strictObject({
      deleted: z
        .stringbool()
        .default(false)
        .meta({ type: 'boolean', default: false, description: 'Lists those that you can restore instead.' }),
    }),
    responses: { 200: z.object({ workspaces: z.array(workspaceSchema) }) },
  },
  editWorkspace: {
    ...oneWorkspace,
    method: 'patch',
    path: '/workspaces/{id}',
    summary: 'Rename a workspace, or set the default lifetime of its links',
    body: z.strictObject({ name: workspaceNameSchema.optional(), default_ttl: defaultTtlSchema.optional() }),
    responses: { 200: workspaceSchema },
  },
  deleteWorkspace: {
    ...oneWorkspace,
    method: 'delete',
    path: '/workspaces/{id}',
    summary: 'Delete a workspace and its links; it can be restored for 30 days',
    description: LINKS_FOLLOW,
    body: z.strictObject({ name: workspaceNameSchema.describe('Its name, as confirmation.') }),
    responses: { 202: null, 204: null },
  },
  restoreWorkspace: {
    ...oneWorkspace,
    method: 'post',
    path: '/workspaces/{id}/restore',
    summary: 'Restore a deleted workspace, with its links, members and API keys',
    description: LINKS_FOLLOW,
    responses: { 200: workspaceSchema, 202: workspaceSchema },
  },
  listMembers: {
    ...oneWorkspace,
    method: 'get',
    path: '/workspaces/{id}/members',
    summary: "List a workspace's members",
    responses: { 200: z.object({ members: z.array(memberSchema) }) },
  },
  editMember: {
    ...oneMember,
    method: 'patch',
    summary: "Change a member's role",
    body: z.strictObject({ role: workspaceRoleSchema }),
    responses: { 200: memberSchema },
    problems: ['not_found', 'last_owner'],
  },
  removeMember: {
    ...oneMember,
    method: 'delete',
    summary: 'Remove a member, or leave',
    description: 'Their API keys for this workspace end. The links that they made stay.',
    responses: { 204: null },
    problems: ['not_found', 'last_owner'],
  },
  listMemberKeys: {
    ...oneMember,
    method: 'get',
    path: '/workspaces/{id}/members/{user_id}/api-keys',
    summary: 'List the API keys that end if a member leaves',
    description: 'For owners, and for that member.',
    responses: { 200: z.object({ api_keys: z.array(memberKeySchema) }) },
    problems: ['not_found'],
  },
  createInvitation: {
    ...oneWorkspace,
    method: 'post',
    path: '/workspaces/{id}/invitations',
    summary: 'Invite someone to a workspace',
    description: 'It works once, for that address, for a week, and replaces an earlier one to the address.',
    body: z.strictObject({ email: emailSchema, role: workspaceRoleSchema }),
    responses: { 201: newInvitationSchema },
    problems: ['already_member'],
  },
  listInvitations: {
    ...oneWorkspace,
    method: 'get',
    path: '/workspaces/{id}/invitations',
    summary: "List a workspace's open invitations",
    responses: { 200: z.object({ invitations: z.array(invitationSchema) }) },
  },
  revokeInvitation: {
    ...signedIn,
    method: 'delete',
    path: '/workspaces/{id}/invitations/{invitation_id}',
    summary: 'Revoke an invitation',
    params: z.object({ id: z.string(), invitation_id: z.string() }),
    responses: { 204: null },
    problems: ['not_found'],
  },
  previewInvitation: {
    ...byToken,
    access: 'anyone',
    path: '/invitations/preview',
    summary: 'Read an invitation without using it',
    responses: { 200: invitationPreviewSchema },
  },
  acceptInvitation: {
    ...byToken,
    path: '/invitations/accept',
    summary: 'Join a workspace',
    description: 'For the account whose address was invited.',
    responses: { 200: workspaceSchema },
  },
  listAllWorkspaces: {
    ...signedIn,
    access: 'admin',
    method: 'get',
    path: '/admin/workspaces',
    summary: 'List the workspaces that are not personal',
    query: z.strictObject({
      q: lineOfText(254).optional().describe("Part of a name, or a whole id or member's address."),
      ...pageQueryFields,
    }),
    responses: {
      200: z.object({ workspaces: z.array(adminWorkspaceSchema), next_cursor: z.string().nullable() }),
    },
  },
  suspendWorkspace: {
    ...suspension,
    method: 'post',
    summary: 'Suspend a workspace and block its links',
    problems: ['not_found'],
  },
  unsuspendWorkspace: {
    ...suspension,
    method: 'delete',
    summary: "Lift a workspace's suspension",
    problems: ['not_found'],
  },
  assignWorkspaceOwner: {
    ...oneWorkspace,
    access: 'admin',
    method: 'post',
    path: '/admin/workspaces/{id}/owners',
    summary: 'Give an owner to a workspace that has none who can sign in',
    body: z.strictObject({ email: emailSchema.describe("An existing account's.") }),
    responses: { 200: adminWorkspaceSchema },
    problems: ['not_found', 'has_owner'],
  },
} satisfies Operations;
