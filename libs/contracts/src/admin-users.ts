import * as z from 'zod';
import { atGateway, userSchema } from './accounts';
import { apiKeyListSchema } from './api-keys';
import { planSchema, roleSchema } from './caller';
import { emailSchema, lineOfText, pageQueryFields } from './fields';
import type { Operations } from './operation';
import { newInvitationSchema } from './workspaces';

const adminUserSchema = userSchema
  .extend({
    active: z.boolean().describe('False while deactivated.'),
    suspended: z.boolean(),
    single_sign_on: z
      .boolean()
      .describe('Whether an identity at the OpenID Connect provider is joined to it.'),
  })
  .meta({ id: 'AdminUser' });
export type AdminUserView = z.infer<typeof adminUserSchema>;

const admin = { ...atGateway, access: 'admin' } as const;
const oneUser = { ...admin, params: z.object({ id: z.string() }) };

export const adminUserOperations = {
  listUsers: {
    ...admin,
    method: 'get',
    path: '/admin/users',
    summary: 'List accounts by email',
    description:
      'A search reads a few thousand accounts a call, so a short or empty page may have a `next_cursor`.',
    query: z.strictObject({
      q: lineOfText(254).optional().describe('Parts of a name or email, or a whole email or id.'),
      ...pageQueryFields,
    }),
    responses: { 200: z.object({ users: z.array(adminUserSchema), next_cursor: z.string().nullable() }) },
  },
  inviteUser: {
    ...admin,
    method: 'post',
    path: '/admin/users',
    summary: 'Invite someone to make an account',
    description: 'It works once, for that address, for a week, and replaces an earlier one to the address.',
    body: z.strictObject({ email: emailSchema }),
    responses: { 201: newInvitationSchema },
    problems: ['email_taken'],
  },
  administerUser: {
    ...oneUser,
    method: 'patch',
    path: '/admin/users/{id}',
    summary: "Change an account's role or plan, or deactivate it",
    body: z.strictObject({
      role: roleSchema.optional(),
      plan: planSchema.optional(),
      active: z
        .boolean()
        .optional()
        .describe('False ends its sign-ins and API keys, and leaves its links working.'),
    }),
    responses: { 200: adminUserSchema },
    problems: ['not_found'],
  },
  listUserKeys: {
    ...oneUser,
    method: 'get',
    path: '/admin/users/{id}/api-keys',
    summary: "List an account's API keys",
    responses: { 200: apiKeyListSchema },
    problems: ['not_found'],
  },
  resetUserTotp: {
    ...oneUser,
    method: 'delete',
    path: '/admin/users/{id}/totp',
    summary: "Turn off another account's second factor",
    responses: { 204: null },
    problems: ['not_found'],
  },
} satisfies Operations;
