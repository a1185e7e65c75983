import { generateKeyPairSync, type KeyObject } from 'node:crypto';
import { once } from 'node:events';
import { createServer, type IncomingMessage, type RequestListener, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { text } from 'node:stream/consumers';
import jwt from 'jsonwebtoken';
import Provider from 'oidc-provider';

const CLIENT = { client_id: 'shorthop', client_secret: 'a secret: with + signs' };
const LIFE_SECONDS = 3600;
// The package's own pages load fonts from another site.
const LOGIN_PAGE = `<link rel="icon" href="data:,"><form method="post">
  <label>Subject <input name="subject"></label> <button>Continue</button> <button name="cancel">Cancel</button></form>`;

export const newSigningKey = (): KeyObject => generateKeyPairSync('rsa', { modulusLength: 2048 }).privateKey;

interface Faults {
  /** Each request waits for this. */
  delay?: (path: string) => Promise<unknown> | undefined;
  /** Replaces claims of the ID token, which is then signed again. */
  claims?: object;
  signingKey?: KeyObject;
  discoveredIssuer?: string;
}

export type IdentityProvider = Awaited<ReturnType<typeof startIdentityProvider>>;

async function interact(
  provider: Provider,
  request: IncomingMessage,
  response: ServerResponse,
): Promise<void> {
  if (request.method === 'GET') return void response.setHeader('Content-Type', 'text/html').end(LOGIN_PAGE);
  const form = new URLSearchParams(await text(request));
  const login = { accountId: String(form.get('subject')) };
  await provider.interactionFinished(
    request,
    response,
    form.has('cancel') ? { error: 'access_denied' } : { login },
  );
}

/** A real `oidc-provider` on loopback. It answers once `register` has named the Shorthop that is its client. */
export async function startIdentityProvider() {
  const key = newSigningKey();
  const people = new Map<string, object>();
  let faults: Faults = {};
  let listener: RequestListener | undefined;
  const server = createServer((request, response) => {
    void Promise.resolve(faults.delay?.(request.url ?? '')).then(() => listener?.(request, response));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address() as AddressInfo;
  const issuer = `http://127.0.0.1:${port}`;

  function applyFaults(body: { issuer?: string; id_token?: string }): void {
    if (body.issuer) body.issuer = faults.discoveredIssuer ?? body.issuer;
    if (!body.id_token || !(faults.claims ?? faults.signingKey)) return;
    const claims = { ...jwt.decode(body.id_token, { json: true }), ...faults.claims };
    body.id_token = jwt.sign(claims, faults.signingKey ?? key, { algorithm: 'RS256', keyid: 'key' });
  }

  function register(publicUrl: string): void {
    const provider: Provider = new Provider(issuer, {
      clients: [{ ...CLIENT, redirect_uris: [`${publicUrl}/api/v1/auth/oidc/callback`] }],
      jwks: { keys: [{ ...key.export({ format: 'jwk' }), kid: 'key' }] },
      cookies: { keys: ['for tests'] },
      pkce: { required: () => true },
      claims: { email: ['email', 'email_verified'], profile: ['given_name', 'family_name'] },
      features: { devInteractions: { enabled: false } },
      ttl: Object.fromEntries(
        ['AccessToken', 'Grant', 'IdToken', 'Interaction', 'Session'].map((name) => [name, LIFE_SECONDS]),
      ),
      findAccount: (_context, sub) => ({ accountId: sub, claims: () => ({ sub, ...people.get(sub) }) }),
      // Consent is given in advance, as a company's provider does for its own applications.
      async loadExistingGrant({ oidc }) {
        const grant = new provider.Grant({ clientId: CLIENT.client_id, accountId: oidc.account?.accountId });
        grant.addOIDCScope('openid email profile');
        await grant.save();
        return grant;
      },
    });
    provider.use(async (context, next) => {
      await next();
      if (typeof context.body === 'object' && context.body) applyFaults(context.body as object);
    });
    const serve = provider.callback();
    listener = (request, response) =>
      void (request.url?.startsWith('/interaction/')
        ? interact(provider, request, response)
        : serve(request, response));
  }

  return {
    settings: {
      OIDC_ISSUER: issuer,
      OIDC_CLIENT_ID: CLIENT.client_id,
      OIDC_CLIENT_SECRET: CLIENT.client_secret,
      OIDC_NAME: 'Acme',
    },
    /** Claims by subject. */
    people,
    register,
    setFaults: (next: Faults): void => void (faults = next),
    stop: (): void => server.close().closeAllConnections(),
    restart: (): Promise<unknown> => once(server.listen(port, '127.0.0.1'), 'listening'),
  };
}
