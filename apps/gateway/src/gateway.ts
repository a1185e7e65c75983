import type { RequestListener } from 'node:http';
import { countryCreditOf } from '@shorthop/clicks';
import { API_PREFIX, type Access, type RedirectService, type ShorteningService } from '@shorthop/contracts';
import { answerWithProblem, createApp, deriveCallKey, observeRequests, type Upstream } from '@shorthop/http';
import type { Domains } from '@shorthop/links';
import type { Mailer } from '@shorthop/mail';
import {
  MINUTE_MS,
  repeat,
  SECOND_MS,
  type Clock,
  type Stoppable,
  type WindowCounter,
} from '@shorthop/platform';
import { createAccounts } from './accounts/accounts';
import { createOwnerSync } from './accounts/owner-sync';
import { serveSuspensions } from './accounts/suspension-routes';
import { serveUsers } from './accounts/user-routes';
import { serveShortening } from './admission/shortening-routes';
import { serveApiKeys } from './api-keys/api-key-routes';
import { identifyCallers } from './callers/caller-routes';
import { createCallers } from './callers/identify';
import { createChallenges } from './challenge/challenges';
import { createAccountMail } from './mailed-tokens/account-mail';
import { serveAccountMail } from './mailed-tokens/mail-routes';
import { createLimiter } from './rate-limits/limiter';
import type { RateLimits } from './rate-limits/limits';
import { createForwarder } from './routing/forwarder';
import { createSessionCookie } from './sessions/session-cookie';
import { serveSessions } from './sessions/session-routes';
import { createSessions } from './sessions/sessions';
import { anyOrigin, securityHeaders } from './site/headers';
import { serveInstance } from './site/instance-routes';
import { refuseUnmatched } from './site/unmatched';
import { serveWebApp } from './site/web-app';
import { removeExpired, type GatewayStores } from './storage/stores';
import { createVisits, type VisitOptions } from './visits';
import { addressKey, createClientAddresses } from './visits/client-address';

export interface GatewayPolicy {
  access: Access;
  /** Null turns every limit off. */
  rateLimits: RateLimits | null;
  /** Whether every anonymous create needs a solved challenge, with limits on or off. */
  alwaysChallenge: boolean;
}

export interface GatewayOptions extends GatewayPolicy {
  visits: VisitOptions;
  secret: string;
  publicUrl: string;
  domains: Domains;
  defaultTtlSeconds: number | null;
  webRoot: string;
  clock: Clock;
  stores: GatewayStores;
  counter: WindowCounter;
  mailer: Mailer | null;
  redirect: RedirectService;
  shortening: ShorteningService;
  shorteningUpstream: Pick<Upstream, 'call'>;
}

export interface Gateway extends Stoppable {
  listener: RequestListener;
}

export async function createGateway(parts: GatewayOptions): Promise<Gateway> {
  const { access, rateLimits, secret, publicUrl, domains, clock, stores, counter, mailer, redirect } = parts;

  const accounts = createAccounts(stores.accounts, clock);
  const sessions = createSessions({ store: stores.sessions, accounts, secret, clock });
  const cookie = createSessionCookie(publicUrl, domains.hosts);
  const callers = createCallers({ accounts, sessions, apiKeys: stores.apiKeys, cookie });
  const accountMail = createAccountMail({ store: stores.mailedTokens, accounts, mailer, publicUrl, clock });
  const ownerSync = createOwnerSync(stores, parts.shortening);
  const challenges = createChallenges(stores.solutions, secret, clock);
  const { accountIdOf } = callers;
  const addresses = createClientAddresses(parts.visits.trustedProxies);
  const limiter = createLimiter({
    rateLimits,
    counter,
    addressKeyOf: (request) => addressKey(addresses.addressOf(request)),
    secret,
    clock,
  });
  const visits = await createVisits({
    ...parts.visits,
    addresses,
    domains,
    redirect,
    apiLimiter: limiter,
    clock,
    accountIdOf,
  });
  const forwarder = createForwarder(parts.shorteningUpstream, deriveCallKey(secret));
  const unchallengedCreates = parts.alwaysChallenge ? 0 : (rateLimits?.unchallengedCreates ?? Infinity);
  const instance = {
    country_credit: await countryCreditOf(parts.visits.geoipDb),
    access,
    public_url: publicUrl,
    domains: domains.hosts,
    mail: mailer !== null,
    default_ttl: parts.defaultTtlSeconds,
  };

  const app = createApp();
  app.use(observeRequests('gateway'), securityHeaders(publicUrl));
  app.use(API_PREFIX, anyOrigin);
  identifyCallers(app, callers);
  serveShortening(app, {
    access,
    limiter,
    challenges,
    unchallengedCreates,
    forward: (operation) => forwarder.forward(operation),
  });
  visits.serveLookup(app);
  serveSessions(app, { accounts, sessions, cookie, limiter });
  serveUsers(app, { access, accounts, accountMail, sessions, limiter });
  serveApiKeys(app, stores.apiKeys, clock);
  serveAccountMail(app, { accountMail, ownerSync, limiter });
  serveSuspensions(app, { accounts, ownerSync, clock });
  serveInstance(app, { instance, callers, cookie, challenges, limiter });
  serveWebApp(app, parts.webRoot);
  refuseUnmatched(app);
  app.use(answerWithProblem);

  const jobs = [
    repeat('update owners', SECOND_MS, (stopping) => ownerSync.pushAll(stopping)),
    repeat('remove expired sessions and tokens', 10 * MINUTE_MS, () => removeExpired(stores, clock())),
  ];

  return {
    listener(request, response) {
      if (!visits.handle(request, response)) app(request, response);
    },
    async stop() {
      await Promise.all([...jobs.map((job) => job.stop()), visits.stop()]);
      forwarder.stop();
    },
  };
}
