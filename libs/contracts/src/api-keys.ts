import * as z from 'zod';
import { atGateway, nameSchema } from './accounts';
import { scopeSchema } from './caller';
import { timeSchema, workspaceIdSchema } from './fields';
import type { Operations } from './operation';

const apiKeySchema = z
  .object({
    id: z.string(),
    name: z.string(),
    workspace: z.string().nullable().describe('Null for all the workspaces of its maker.'),
    scopes: z.array(scopeSchema).nullable().describe('Null for all that its maker may do.'),
    expires_at: timeSchema.nullable(),
    last_used_at: timeSchema.nullable().describe('Up to a minute behind.'),
    created_at: timeSchema,
  })
  .meta({ id: 'ApiKey' });
export type ApiKeyView = z.infer<typeof apiKeySchema>;

export const apiKeyListSchema = z.object({ api_keys: z.array(apiKeySchema) });

const signedIn = { ...atGateway, access: 'account' } as const;

export const apiKeyOperations = {
  createApiKey: {
    ...signedIn,
    method: 'post',
    path: '/api-keys',
    summary: 'Make an API key',
    description: 'A key with a workspace or scopes cannot make keys, manage members or administer.',
    body: z.strictObject({
      name: nameSchema,
      workspace: workspaceIdSchema.nullish().describe('The only workspace that it works in.'),
      scopes: z
        .array(scopeSchema)
        .min(1, 'must name at least one scope')
        .max(20)
        .nullish()
        .describe('The only things that it may do.'),
      expires_at: timeSchema
        .nullish()
        .describe('A key that another key makes expires no later than that one.'),
    }),
    responses: {
      201: apiKeySchema.extend({ key: z.string().describe('Shown once.') }).meta({ id: 'NewApiKey' }),
    },
  },
  listApiKeys: {
    ...signedIn,
    method: 'get',
    path: '/api-keys',
    summary: 'List your API keys',
    responses: { 200: apiKeyListSchema },
  },
  deleteApiKey: {
    ...signedIn,
    method: 'delete',
    path: '/api-keys/{id}',
    summary: 'Revoke an API key',
    params: z.object({ id: z.string() }),
    responses: { 204: null },
    problems: ['not_found'],
  },
} satisfies Operations;
