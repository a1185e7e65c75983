import * as z from 'zod';
import { atGateway, passwordProofSchema, secondFactorSchema, sessionSchema, userSchema } from './accounts';
import { tokenSchema } from './fields';
import type { Operations } from './operation';

/** Why a single sign-on failed. The browser brings it to `/app/sign-in` as `error`. */
export type SingleSignOnError =
  | 'provider_unavailable'
  | 'provider_refused'
  | 'invalid_answer'
  | 'expired'
  | 'email_unverified'
  | 'account_unconfirmed'
  | 'other_identity'
  | 'not_invited'
  | 'account_disabled'
  | 'try_later';

const open = { ...atGateway, access: 'anyone' } as const;
const ownTotp = { ...atGateway, access: 'account', method: 'post' } as const;
const withProof = {
  body: z.strictObject({ password: passwordProofSchema }),
  problems: ['invalid_credentials', 'fresh_sign_in_required'],
} satisfies Partial<Operations[string]>;

const recoveryCodesSchema = z
  .object({ recovery_codes: z.array(z.string()).describe('Shown once. Each replaces a code once.') })
  .meta({ id: 'RecoveryCodes' });

export const signInOperations = {
  startSingleSignOn: {
    ...open,
    method: 'get',
    path: '/auth/oidc/start',
    summary: 'Send a browser to the OpenID Connect provider',
    query: z.strictObject({
      next: z.string().optional().describe('The page of the web app to open afterwards.'),
      fresh: z
        .literal('true')
        .optional()
        .describe('Has the provider ask for credentials, even in a session.'),
    }),
    responses: { 302: null },
    problems: ['not_found'],
  },
  finishSingleSignOn: {
    ...open,
    method: 'get',
    path: '/auth/oidc/callback',
    summary: 'Take a browser back from the provider',
    description:
      'Register this address at the provider. It sets the session cookie, and leads to the web app.',
    query: z.looseObject({ code: z.string().optional(), state: z.string().optional() }),
    responses: { 302: null },
    problems: ['not_found'],
  },
  sendSingleSignOnTotp: {
    ...open,
    method: 'post',
    path: '/auth/oidc/totp',
    summary: "Complete a browser's single sign-on with the account's second factor",
    body: z.strictObject({ totp: secondFactorSchema }),
    responses: { 200: userSchema },
    problems: ['invalid_credentials', 'totp_required', 'not_found'],
  },
  signInWithLink: {
    ...open,
    method: 'post',
    path: '/auth/sign-in-link',
    summary: 'Start a session with a token from `shorthop users sign-in-link`',
    body: z.strictObject({ token: tokenSchema, totp: secondFactorSchema.optional() }),
    responses: { 200: sessionSchema },
    problems: ['invalid_credentials', 'totp_required'],
  },
  startTotp: {
    ...ownTotp,
    ...withProof,
    path: '/users/me/totp',
    summary: 'Get a secret for an authenticator app',
    description: 'Signing in does not change until a code confirms it.',
    responses: { 200: z.object({ otpauth_url: z.string() }) },
  },
  confirmTotp: {
    ...ownTotp,
    path: '/users/me/totp/confirm',
    summary: 'Turn the second factor on, and end your other sessions',
    body: z.strictObject({ code: secondFactorSchema.describe("The authenticator app's code.") }),
    responses: { 200: recoveryCodesSchema },
  },
  replaceRecoveryCodes: {
    ...ownTotp,
    ...withProof,
    path: '/users/me/totp/recovery-codes',
    summary: 'Replace your recovery codes',
    responses: { 200: recoveryCodesSchema },
  },
  deleteTotp: {
    ...ownTotp,
    ...withProof,
    method: 'delete',
    path: '/users/me/totp',
    summary: 'Turn the second factor off',
    responses: { 204: null },
  },
} satisfies Operations;
