import * as z from 'zod';

export const roleSchema = z.enum(['user', 'admin']);
export const planSchema = z.enum(['free', 'premium']);
export const workspaceRoleSchema = z.enum(['owner', 'editor', 'viewer']);
export type WorkspaceRole = z.infer<typeof workspaceRoleSchema>;
export const scopeSchema = z.enum(['links:read', 'links:write', 'stats:read', 'webhooks']);
export type Scope = z.infer<typeof scopeSchema>;

const membershipSchema = z.object({
  id: z.string(),
  role: workspaceRoleSchema,
  /** The workspace's default lifetime in seconds. Null for never; left out for the instance's. */
  ttl: z.number().nullish(),
  /** While an administrator has suspended the workspace, its members can only read. */
  isSuspended: z.boolean().optional(),
});
export type Membership = z.infer<typeof membershipSchema>;

/** Set while the caller is past the limit on misses: the seconds until it may learn again whether a code exists. */
const missesResumeInSeconds = z.int().optional();

/** Who is calling, as the gateway signs it onto a call. */
export const callerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('anonymous') }),
  // Only shortening can tell which link a management token opens.
  z.object({ kind: z.literal('token'), tokenHash: z.string(), missesResumeInSeconds }),
  z.object({
    kind: z.literal('account'),
    id: z.string(),
    role: roleSchema,
    plan: planSchema,
    email: z.string(),
    emailVerified: z.boolean(),
    /** Set when the call came with an API key. */
    apiKeyId: z.string().optional(),
    /** The account's workspaces. It owns its personal one, whether that is listed or not. */
    workspaces: z.array(membershipSchema).optional(),
    /** Set for an API key that works in one workspace only. */
    keyWorkspace: z.string().optional(),
    /** Set for an API key that may do only these things. */
    scopes: z.array(scopeSchema).optional(),
    missesResumeInSeconds,
  }),
]);

export type Caller = z.infer<typeof callerSchema>;
export type AccountCaller = Extract<Caller, { kind: 'account' }>;
