import { z } from 'zod';

export const roleSchema = z.enum(['user', 'admin']);
export const planSchema = z.enum(['free', 'premium']);

export const MANAGE_TOKEN_PREFIX = 'shm_';

/** Who is calling, as the gateway signs it onto a call. */
export const callerSchema = z.discriminatedUnion('kind', [
  z.object({ kind: z.literal('anonymous') }),
  // Only shortening can tell whether a management token is real.
  z.object({ kind: z.literal('token'), tokenHash: z.string() }),
  z.object({
    kind: z.literal('account'),
    id: z.string(),
    role: roleSchema,
    plan: planSchema,
    email: z.string(),
    emailVerified: z.boolean(),
  }),
]);

export type Caller = z.infer<typeof callerSchema>;
export type AccountCaller = Extract<Caller, { kind: 'account' }>;
