import type { AnalyticsService, KeygenService, ShorteningService } from '@shorthop/contracts';
import type { Domains, LinkCache } from '@shorthop/links';
import type { Mailer } from '@shorthop/mail';
import type { Clock, Stoppable, WindowCounter } from '@shorthop/platform';
import { Router } from 'express';
import { createCodePool } from './codes/code-pool';
import { createIdempotency } from './idempotency/idempotency';
import type { LinkContext } from './links/context';
import { serveCreates } from './links/create-routes';
import { serveEdits } from './links/edit-routes';
import { createLinkCreator } from './links/link-creator';
import { createLinkFinder } from './links/link-finder';
import { createLinkViews } from './links/link-view';
import { createLinkWriter } from './links/link-writer';
import { serveReads } from './links/read-routes';
import { serveQrCodes } from './qr/routes';
import { startSafeguards, type SafetyOptions } from './safeguards';
import { serveStatistics } from './statistics/routes';
import type { ShorteningStores } from './stores';
import { serveTransfers } from './transfers/routes';

export interface ShorteningOptions extends SafetyOptions {
  secret: string;
  publicUrl: string;
  domains: Domains;
  defaultTtlSeconds: number | null;
  clock: Clock;
  stores: ShorteningStores;
  cache: LinkCache;
  counter: WindowCounter;
  /** Null for no limit. */
  importsPerDay: number | null;
  mailer: Mailer | null;
  keygen: KeygenService;
  analytics: AnalyticsService;
}

export interface Shortening extends Stoppable {
  /** Shortening's part of the public API, for calls whose caller a gateway has identified. */
  routes: Router;
  service: ShorteningService;
}

export async function createShortening(options: ShorteningOptions): Promise<Shortening> {
  const { secret, domains, defaultTtlSeconds, clock, stores, cache, keygen, analytics } = options;
  const store = stores.links;
  const policy = { domains, defaultTtlSeconds };
  const codes = createCodePool(keygen);
  const idempotency = createIdempotency(stores.idempotency, secret, clock);
  const safeguards = startSafeguards(options, createLinkWriter(store, cache, clock));
  const { writer, safety, linkMail } = safeguards;
  const finder = createLinkFinder(store, writer, domains);
  const views = createLinkViews(domains, analytics, clock);
  const creator = createLinkCreator({
    store,
    writer,
    codes,
    idempotency,
    safety,
    linkMail,
    policy,
    clock,
  });

  const context: LinkContext = {
    ...policy,
    store,
    writer,
    idempotency,
    clock,
    takeCode: (length) => codes.take(length),
    screen: (destinations, checkToken) => safety.screen(destinations, checkToken),
    mail: linkMail,
  };

  const routes = Router();
  serveCreates(routes, creator, views);
  serveReads(routes, { store, finder, views, domains, clock });
  serveEdits(routes, context, views);
  serveQrCodes(routes, finder, domains);
  serveStatistics(routes, { analytics, store, finder, domains });
  safeguards.serve(routes, finder, views);
  const { counter, importsPerDay } = options;
  serveTransfers(routes, {
    store,
    writer,
    safety,
    analytics,
    domains,
    counter,
    importsPerDay,
    secret,
    clock,
  });

  return {
    routes,
    service: safeguards.service,
    async stop() {
      await Promise.all([codes.stop(), idempotency.stop(), safeguards.stop()]);
    },
  };
}
