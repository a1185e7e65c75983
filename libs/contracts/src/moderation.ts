import { z } from 'zod';
import { lineOfText, pageQueryFields, timeSchema, tokenSchema } from './fields';
import { destinationSchema, linkSchema, oneLink } from './links';
import type { Operations } from './operation';

const reportSchema = z
  .object({
    id: z.string(),
    short_url: z.string(),
    reason: z.string(),
    created_at: timeSchema,
    link: linkSchema,
  })
  .meta({ id: 'Report' });
export type ReportView = z.infer<typeof reportSchema>;

const adminActionSchema = z
  .object({
    at: timeSchema,
    by: z.string().describe("The administrator's account id."),
    action: z.enum(['block', 'unblock', 'suspend', 'unsuspend', 'dismiss']),
    target: z.string().describe('A short URL or an account id.'),
  })
  .meta({ id: 'AdminAction' });
export type AdminActionView = z.infer<typeof adminActionSchema>;

const next_cursor = z.string().nullable();
const open = { method: 'post', service: 'shortening', access: 'anyone' } as const;
const admin = { service: 'shortening', access: 'admin' } as const;
const byId = z.object({ id: z.string() });

const block = {
  ...admin,
  ...oneLink,
  path: '/admin/links/{code}/block',
  responses: { 202: null, 204: null },
};
const suspension = {
  service: 'gateway',
  access: 'admin',
  path: '/admin/users/{id}/suspend',
  params: byId,
  description: '202 means that some of its links are still to follow.',
  responses: { 202: null, 204: null },
} as const;

export const moderationOperations = {
  checkDestination: {
    ...open,
    path: '/checks',
    summary: 'Check a destination before shortening it',
    body: z.strictObject({ long_url: destinationSchema }),
    responses: { 200: z.object({ check_token: z.string() }) },
    problems: ['invalid_url', 'unsafe_url'],
  },
  reportLink: {
    ...open,
    path: '/reports',
    summary: 'Report a link',
    body: z.strictObject({ short_url: lineOfText(2048), reason: z.string().trim().min(1).max(2000) }),
    responses: { 202: null },
    problems: ['link_not_found'],
  },
  unsubscribe: {
    ...open,
    path: '/reminders/unsubscribe',
    summary: 'Stop expiry reminders with a mailed token',
    body: z.strictObject({ token: tokenSchema }),
    responses: { 204: null },
  },
  listReports: {
    ...admin,
    method: 'get',
    path: '/admin/reports',
    summary: 'List reports, newest first',
    query: z.strictObject(pageQueryFields),
    responses: { 200: z.object({ reports: z.array(reportSchema), next_cursor }) },
  },
  dismissReport: {
    ...admin,
    method: 'delete',
    path: '/admin/reports/{id}',
    summary: 'Dismiss a report',
    params: byId,
    responses: { 204: null },
    problems: ['not_found'],
  },
  findLinks: {
    ...admin,
    method: 'get',
    path: '/admin/links',
    summary: 'Find any link by code or destination host',
    query: oneLink.query.extend({
      code: lineOfText(200).optional(),
      host: lineOfText(260).optional().describe('Covers its subdomains.'),
      ...pageQueryFields,
    }),
    responses: { 200: z.object({ links: z.array(linkSchema), next_cursor }) },
  },
  blockLink: { ...block, method: 'post', summary: 'Block a link', problems: ['link_not_found'] },
  unblockLink: { ...block, method: 'delete', summary: 'Unblock a link', problems: ['link_not_found'] },
  suspendUser: {
    ...suspension,
    method: 'post',
    summary: 'Suspend an account and block its links',
    problems: ['not_found'],
  },
  unsuspendUser: { ...suspension, method: 'delete', summary: 'Lift a suspension', problems: ['not_found'] },
  listAdminActions: {
    ...admin,
    method: 'get',
    path: '/admin/actions',
    summary: 'List what administrators did, newest first',
    query: z.strictObject(pageQueryFields),
    responses: { 200: z.object({ actions: z.array(adminActionSchema), next_cursor }) },
  },
} satisfies Operations;
