import type { AnalyticsService, KeygenService, ShorteningService } from '@shorthop/contracts';
import type { Domains, LinkCache } from '@shorthop/links';
import type { Mailer } from '@shorthop/mail';
import type { Clock, Stoppable, WindowCounter } from '@shorthop/platform';
import { Router } from 'express';
import { createCodePool } from './codes/code-pool';
import { createIdempotencyEntries, removeOldIdempotencyRecords } from './idempotency/idempotency';
import type { LinkContext } from './links/context';
import { serveCreates } from './links/create-routes';
import { serveEdits } from './links/edit-routes';
import { createKeyedLock } from './links/keyed-lock';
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
  const codes = createCodePool(keygen, store, domains);
  const idempotencyCleanup = removeOldIdempotencyRecords(stores.idempotency, clock);
  const safeguards = startSafeguards(options, createLinkWriter(store, cache, clock));
  const { writer, safety, linkMail } = safeguards;
  const views = createLinkViews(domains, analytics, clock);
  const context: LinkContext = {
    store,
    writer,
    domains,
    defaultTtlSeconds,
    clock,
    lock: createKeyedLock(),
    idempotencyEntry: createIdempotencyEntries(stores.idempotency, secret),
    takeCode: codes.take,
    screen: (destinations, checkToken) => safety.screen(destinations, checkToken),
    mail: linkMail,
  };
  const finder = createLinkFinder(context);

  const routes = Router();
  serveCreates(routes, context, views);
  serveReads(routes, { store, finder, views, domains, clock });
  serveEdits(routes, context, views);
  serveQrCodes(routes, context);
  serveStatistics(routes, { analytics, store, finder, domains });
  safeguards.serve(routes, views);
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
      await Promise.all([codes.stop(), idempotencyCleanup.stop(), safeguards.stop()]);
    },
  };
}
