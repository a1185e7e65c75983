import * as z from 'zod';
import { planSchema, roleSchema } from './caller';
import {
  emailSchema,
  lineOfText,
  passwordOfAtLeast,
  timeSchema,
  tokenSchema,
  workspaceIdSchema,
} from './fields';
import { MAILS_PER_DAY } from './mail-limits';
import type { Operations } from './operation';

export const accountPasswordSchema = passwordOfAtLeast(8);
export const nameSchema = lineOfText(100).trim().min(1, 'must not be blank');
const currentPasswordSchema = z.string().max(1024);

/** How recent a sign-in must be to stand in for the password of an account that has none. */
export const FRESH_SIGN_IN_MINUTES = 10;

export const passwordProofSchema = currentPasswordSchema
  .optional()
  .describe(
    `The account's password. An account without one must have signed in within ${FRESH_SIGN_IN_MINUTES} minutes instead.`,
  );

export const secondFactorSchema = z
  .string()
  .max(64)
  .describe("The authenticator app's code, or a recovery code.");

export const userSchema = z
  .object({
    id: z.string(),
    firstname: z.string(),
    lastname: z.string(),
    email: z.string(),
    email_verified: z.boolean(),
    plan: planSchema,
    role: roleSchema,
    has_password: z.boolean(),
    has_totp: z.boolean().describe('Whether signing in needs a second factor.'),
    created_at: timeSchema,
  })
  .meta({ id: 'User' });
export type UserView = z.infer<typeof userSchema>;

const savedUserSchema = userSchema
  .extend({
    confirmation_sent: z
      .boolean()
      .optional()
      .describe(
        'For a new address, where mail is set up. False if the address has had its mails for the day.',
      ),
  })
  .meta({ id: 'SavedUser' });

export const sessionSchema = userSchema
  .extend({ jwt: z.string(), refresh_token: z.string() })
  .meta({ id: 'Session' });

export const atGateway = { service: 'gateway', maxBodyBytes: 32 * 1024 } as const;
const auth = { ...atGateway, method: 'post', access: 'anyone' } as const;
const signedIn = { ...atGateway, access: 'account' } as const;
const oneUser = {
  ...signedIn,
  path: '/users/{id}',
  params: z.object({ id: z.string().describe('`me` stands for the caller.') }),
};

export const accountOperations = {
  signUp: {
    ...auth,
    path: '/auth/sign-up',
    summary: 'Make an account',
    body: z.strictObject({
      firstname: nameSchema,
      lastname: nameSchema,
      email: emailSchema,
      password: accountPasswordSchema,
      invitation: tokenSchema
        .optional()
        .describe("The token of an invitation to this address. A private instance needs an administrator's."),
    }),
    responses: { 201: savedUserSchema },
    problems: ['email_taken'],
  },
  signIn: {
    ...auth,
    path: '/auth/sign-in',
    summary: 'Start a session',
    description: "A call from Shorthop's own origin also gets the session as an httpOnly cookie.",
    body: z.strictObject({
      email: emailSchema,
      password: currentPasswordSchema,
      totp: secondFactorSchema.optional(),
    }),
    responses: { 200: sessionSchema },
    problems: ['invalid_credentials', 'totp_required'],
  },
  refreshSession: {
    ...auth,
    path: '/auth/refresh',
    summary: 'Trade a refresh token for a new pair',
    description: 'A refresh token works once. Using one again ends its session.',
    body: z.strictObject({ refresh_token: tokenSchema }),
    responses: { 200: sessionSchema },
  },
  signOut: {
    ...auth,
    path: '/auth/sign-out',
    summary: 'End a session',
    body: z.strictObject({
      refresh_token: tokenSchema.optional().describe("Without it, the caller's own session ends."),
    }),
    responses: { 204: null },
  },
  verifyEmail: {
    ...auth,
    path: '/auth/verify-email',
    summary: 'Confirm an address with a mailed token',
    body: z.strictObject({ token: tokenSchema }),
    responses: { 204: null },
  },
  resendVerification: {
    ...signedIn,
    method: 'post',
    path: '/auth/resend-verification',
    summary: 'Mail the confirmation link again',
    description: `Answers 429 once the address has had ${MAILS_PER_DAY.unconfirmed} mails in 24 hours.`,
    responses: { 202: null },
    problems: ['mail_not_configured'],
  },
  forgotPassword: {
    ...auth,
    path: '/auth/forgot-password',
    summary: 'Mail a password reset link',
    description: `Answers the same whether or not the address has an account. An address gets at most ${MAILS_PER_DAY.reset} such mails in 24 hours.`,
    body: z.strictObject({ email: emailSchema }),
    responses: { 202: null },
    problems: ['mail_not_configured'],
  },
  resetPassword: {
    ...auth,
    path: '/auth/reset-password',
    summary: 'Set a password with a mailed token, ending every session and API key',
    body: z.strictObject({
      token: tokenSchema,
      password: accountPasswordSchema,
      keep_api_keys: z
        .boolean()
        .optional()
        .describe('Keeps the API keys, unless the address was unconfirmed until now.'),
    }),
    responses: { 204: null },
  },
  getUser: {
    ...oneUser,
    method: 'get',
    allowsLimitedKeys: true,
    summary: 'Read an account',
    responses: { 200: userSchema },
    problems: ['not_found'],
  },
  editUser: {
    ...oneUser,
    method: 'patch',
    summary: 'Edit an account',
    body: z.strictObject({
      firstname: nameSchema.optional(),
      lastname: nameSchema.optional(),
      email: emailSchema.optional(),
      password: accountPasswordSchema.optional(),
      current_password: currentPasswordSchema.optional().describe('Needed to change `email` or `password`.'),
    }),
    responses: { 200: savedUserSchema },
    problems: ['email_taken', 'invalid_credentials', 'fresh_sign_in_required'],
  },
  deleteUser: {
    ...oneUser,
    method: 'delete',
    summary: 'Delete an account, and erase or move its personal links',
    description: 'Workspaces with other members keep their links. Those without are deleted.',
    body: z.strictObject({
      password: passwordProofSchema,
      move_links_to: workspaceIdSchema
        .optional()
        .describe('A workspace with other members, which gets the personal links instead.'),
    }),
    responses: { 202: null },
    problems: ['invalid_credentials', 'fresh_sign_in_required', 'last_owner'],
  },
} satisfies Operations;
