import { emailSchema, nameSchema } from '@shorthop/contracts';
import { messageOf, SECOND_MS } from '@shorthop/platform';
import * as openid from 'openid-client';
import { SESSION_LIFE_MS } from '../sessions/session-tokens';
import { SignOnFailure } from './failure';
import type { OidcOptions } from './options';

/** The random values that tie a provider's answer to the browser that asked for it. */
export interface Checks {
  state: string;
  nonce: string;
  codeVerifier: string;
}

/** Whom the provider vouches for. */
export interface Person {
  identity: string;
  /** Null unless the provider has verified it. */
  email: string | null;
  firstname: string;
  lastname: string;
  /** When they last gave the provider their credentials, if it says. */
  authenticatedAt: number | undefined;
}

/** Most providers take the secret in the body. The standard's default, for one that does not say so, is Basic. */
function clientAuthOf(secret: string | undefined): openid.ClientAuth {
  if (secret === undefined) return openid.None();
  return (server, ...rest) => {
    const takesPost = server.token_endpoint_auth_methods_supported?.includes('client_secret_post');
    (takesPost ? openid.ClientSecretPost : openid.ClientSecretBasic)(secret)(server, ...rest);
  };
}

/** Tells an outage from a wrong answer, which the library's errors do not. */
const fetchFromProvider: openid.CustomFetch = async (url, options) => {
  const response = await fetch(url, options).catch((error: unknown) => {
    throw new SignOnFailure('provider_unavailable', `${url}: ${messagesOf(error)}`);
  });
  if (response.status < 500) return response;
  await response.body?.cancel();
  throw new SignOnFailure('provider_unavailable', `${url} answered ${response.status}`);
};

/** An error and its causes, without their other fields, which can hold tokens and personal claims. */
function chainOf(error: unknown): Error[] {
  return error instanceof Error ? [error, ...chainOf(error.cause)] : [];
}

function messagesOf(error: unknown): string {
  return chainOf(error).map(messageOf).join(': ');
}

function asFailure(error: unknown): never {
  const outage = chainOf(error).find((cause) => cause instanceof SignOnFailure);
  if (outage) throw outage;
  if (error instanceof openid.AuthorizationResponseError)
    throw new SignOnFailure('provider_refused', `the provider answered ${error.error}`);
  const code = error instanceof openid.ResponseBodyError ? ` (${error.error})` : '';
  throw new SignOnFailure('invalid_answer', messagesOf(error) + code);
}

function profileOf(claims: Record<string, unknown>): Pick<Person, 'email' | 'firstname' | 'lastname'> {
  const nameOf = (claim: unknown): string => nameSchema.safeParse(claim).data ?? '';
  // Amazon Cognito gives the flag as text.
  const isVerified = claims.email_verified === true || claims.email_verified === 'true';
  // ASCII is checked first: lower-casing turns the Kelvin sign into "k", which would be someone else's address.
  const isAscii = typeof claims.email === 'string' && /^[ -~]+$/.test(claims.email);
  return {
    email: isVerified && isAscii ? (emailSchema.safeParse(claims.email).data ?? null) : null,
    firstname: nameOf(claims.given_name ?? claims.name),
    lastname: claims.given_name === undefined ? '' : nameOf(claims.family_name),
  };
}

export type Provider = ReturnType<typeof createProvider>;

/** Every failure is a `SignOnFailure`. */
export function createProvider(
  { issuer, clientId, clientSecret, timeoutSeconds }: OidcOptions,
  redirectUri: string,
) {
  let discovering: Promise<openid.Configuration> | undefined;

  /** Not cached: sign-ins are rare, a new key works at once, and an outage shows on our page and not the browser's. */
  function discover(): Promise<openid.Configuration> {
    discovering ??= openid
      .discovery(new URL(issuer), clientId, undefined, clientAuthOf(clientSecret), {
        timeout: timeoutSeconds,
        [openid.customFetch]: fetchFromProvider,
        execute: [
          openid.enableNonRepudiationChecks,
          // eslint-disable-next-line @typescript-eslint/no-deprecated -- the settings allow http on loopback only
          ...(issuer.startsWith('http:') ? [openid.allowInsecureRequests] : []),
        ],
      })
      .finally(() => (discovering = undefined));
    return discovering;
  }

  async function begin(isFresh: boolean): Promise<{ url: URL; checks: Checks }> {
    const checks = {
      state: openid.randomState(),
      nonce: openid.randomNonce(),
      codeVerifier: openid.randomPKCECodeVerifier(),
    };
    const url = openid.buildAuthorizationUrl(await discover(), {
      redirect_uri: redirectUri,
      scope: 'openid email profile',
      state: checks.state,
      nonce: checks.nonce,
      code_challenge: await openid.calculatePKCECodeChallenge(checks.codeVerifier),
      code_challenge_method: 'S256',
      // Any `max_age` makes the provider say when it last saw credentials, so that its old session is not taken as fresh.
      ...(isFresh ? { prompt: 'login', max_age: '0' } : { max_age: String(SESSION_LIFE_MS / SECOND_MS) }),
    });
    return { url, checks };
  }

  async function finish(search: string, { state, nonce, codeVerifier }: Checks): Promise<Person> {
    const config = await discover();
    const tokens = await openid.authorizationCodeGrant(config, new URL(search, redirectUri), {
      expectedState: state,
      expectedNonce: nonce,
      pkceCodeVerifier: codeVerifier,
    });
    // An expected nonce makes the library insist on an ID token.
    const claims = tokens.claims() as openid.IDToken;
    const needsUserInfo = claims.email_verified === undefined && config.serverMetadata().userinfo_endpoint;
    return {
      ...profileOf(
        needsUserInfo ? await openid.fetchUserInfo(config, tokens.access_token, claims.sub) : claims,
      ),
      identity: `${claims.iss} ${claims.sub}`,
      authenticatedAt: claims.auth_time === undefined ? undefined : claims.auth_time * SECOND_MS,
    };
  }

  return {
    begin: (isFresh: boolean): ReturnType<typeof begin> => begin(isFresh).catch(asFailure),
    finish: (search: string, checks: Checks): Promise<Person> => finish(search, checks).catch(asFailure),
  };
}
