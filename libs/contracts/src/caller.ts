import * as z from 'zod';

export const roleSchema = z.enum(['user', 'admin']);
export const planSchema = z.enum(['free', 'premium']);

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
    missesResumeInSeconds,
  }),
]);

export type Caller = z.infer<typeof callerSchema>;
export type AccountCaller = Extract<Caller, { kind: 'account' }>;
