import type { GatewayPolicy } from '@shorthop/gateway';
import * as z from 'zod';
import type { Settings } from './settings';
import { isLoopback, listOf, oneOf, settingError, wholeNumber } from './values';

const issuer = z
  .string()
  .refine((text) => {
    const url = URL.parse(text);
    return url?.protocol === 'https:' || (url?.protocol === 'http:' && isLoopback(url.hostname));
  }, 'must be an https URL, such as https://accounts.google.com (http works on loopback only)')
  .refine(
    (text) => !/\/\.well-known\/|[?#]/.test(text),
    'must be the issuer itself, without /.well-known/openid-configuration or a query',
  )
  .transform((text) => new URL(text).href);

const emailDomain = z
  .string()
  .toLowerCase()
  .transform((text) => text.replace(/^@/, ''))
  .refine((text) => /^[a-z0-9-]+(\.[a-z0-9-]+)*$/.test(text), 'must list whole domains, such as example.com');

export const signInSettings = {
  OIDC_ISSUER: issuer
    .optional()
    .describe('The issuer URL of an OpenID Connect provider. It turns on [single sign-on](sign-in.md).'),
  OIDC_CLIENT_ID: z.string().optional().describe("Shorthop's client id at the provider."),
  OIDC_CLIENT_SECRET: z.string().optional().describe('Its secret. Leave it unset for a public client.'),
  OIDC_NAME: z.string().prefault('single sign-on').describe('The name on the button "Sign in with …".'),
  OIDC_EMAIL_DOMAINS: listOf(emailDomain)
    .prefault('')
    .describe(
      'Single sign-on makes accounts only for addresses at these domains, and for those that an administrator ' +
        'invited. Without any, it makes them for everyone, unless `ACCESS` is `private`.',
    ),
  OIDC_TIMEOUT_SECONDS: wholeNumber(1, 60)
    .prefault('10')
    .describe('How long a call to the provider may take.'),
  PASSWORD_SIGN_IN: oneOf(['on', 'off'])
    .prefault('on')
    .describe('`off` leaves single sign-on, and the links of `shorthop users sign-in-link`.'),
};

export function signInOptions(settings: Settings): Pick<GatewayPolicy, 'oidc' | 'passwordSignIn'> {
  const { OIDC_ISSUER: issuer, OIDC_CLIENT_ID: clientId } = settings;
  const passwordSignIn = settings.PASSWORD_SIGN_IN === 'on';
  if (!issuer) {
    if (!passwordSignIn)
      throw settingError('OIDC_ISSUER', 'is needed, since SHORTHOP_PASSWORD_SIGN_IN is off');
    if (clientId) throw settingError('OIDC_ISSUER', 'is needed, since SHORTHOP_OIDC_CLIENT_ID is set');
    return { passwordSignIn, oidc: null };
  }
  if (!clientId) throw settingError('OIDC_CLIENT_ID', 'is needed, since SHORTHOP_OIDC_ISSUER is set');
  const oidc = {
    issuer,
    clientId,
    clientSecret: settings.OIDC_CLIENT_SECRET,
    name: settings.OIDC_NAME,
    emailDomains: settings.OIDC_EMAIL_DOMAINS,
    timeoutSeconds: settings.OIDC_TIMEOUT_SECONDS,
  };
  return { passwordSignIn, oidc };
}
