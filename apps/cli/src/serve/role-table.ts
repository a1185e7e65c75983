import type { RequestListener } from 'node:http';
import { fileURLToPath } from 'node:url';
import type { ClickSink } from '@shorthop/clicks';
import type {
  AnalyticsService,
  DomainSource,
  KeygenService,
  RedirectService,
  ShorteningService,
} from '@shorthop/contracts';
import type { GatewayService, VisitService } from '@shorthop/gateway';
import { log, type Stoppable } from '@shorthop/platform';
import type { Router } from 'express';
import { gatewayOptions } from '../settings/gateway';
import { mailerFor, sweepMailFolder } from '../settings/mail';
import { safetyOptions } from '../settings/safety';
import type { Settings } from '../settings/settings';
import { visitOptions } from '../settings/visits';
import { webhookOptions } from '../settings/webhooks';
import type { Adapters, Peers } from './adapters';
import { commonOptions } from './common-options';
import type { Role } from './roles';

/** What each part offers to the others. Calls may cross threads, so each is asynchronous and takes plain data. */
export interface Services {
  analytics: AnalyticsService & ClickSink;
  keygen: KeygenService;
  redirect: RedirectService;
  shortening: ShorteningService;
  api: GatewayService;
  front: VisitService & DomainSource;
}

/** A role is one part, but for the gateway, which is two. */
export type PartName = keyof Services;
export type ThreadName = 'main' | 'api' | 'analytics';

/** Whatever it is given is stopped before everything that it was given earlier. */
export type Keep = <Kept extends Stoppable | null>(kept: Kept) => Kept;

export interface StartedPart<Service = unknown> {
  service: Service;
  /** Its share of the public API. */
  routes?: Router;
  /** What answers on the public port. */
  listener?: RequestListener;
}

interface Wiring {
  settings: Settings;
  secret: string;
  adapters: Adapters;
  keep: Keep;
  /** The parts of this thread that have started. */
  started: Map<PartName, StartedPart>;
  /** A part's service, whether it runs on this thread, on another or in other processes. */
  reach: <Name extends PartName>(name: Name) => Services[Name];
  /** False for a part that runs in other processes, if no setting says where. */
  canReach: (name: PartName) => boolean;
}

interface Part<Service> {
  role: Role;
  /** Where it runs in a process that has the gateway. Any other process has a single thread. */
  thread: ThreadName;
  /** The roles whose URLs it needs when they run elsewhere. */
  calls: Exclude<Role, 'gateway'>[];
  start(wiring: Wiring): Promise<StartedPart<Service>>;
}

const clock = Date.now;
const NO_FALLBACK =
  'set SHORTHOP_ANALYTICS_URL, or a redirect that stops while Kafka is away loses its clicks';

/** Wires both modes. A part comes after those that it calls on its own thread, and loads only its own code. */
export const roleTable: { [Name in PartName]: Part<Services[Name]> } = {
  analytics: {
    role: 'analytics',
    // Counting and statistics keep a thread busy for long, which would delay API calls.
    thread: 'analytics',
    calls: [],
    async start({ settings, adapters, keep }) {
      const { createAnalytics } = await import('@shorthop/analytics');
      const stores = await adapters.analyticsStores();
      const { service, sink } = keep(
        createAnalytics({ stores, clock, retentionDays: settings.CLICK_RETENTION_DAYS }),
      );
      await adapters.clickStream?.consume(sink);
      return { service: { ...service, ...sink } };
    },
  },

  keygen: {
    role: 'keygen',
    thread: 'api',
    calls: [],
    async start({ adapters }) {
      const { createKeygen } = await import('@shorthop/keygen');
      return { service: createKeygen(await adapters.keygenStores()) };
    },
  },

  redirect: {
    role: 'redirect',
    thread: 'main',
    calls: [],
    async start({ adapters, keep, reach, canReach }) {
      const { createClickRecorder } = await import('@shorthop/clicks');
      const { createRedirect } = await import('@shorthop/redirect');
      const routes = await adapters.routes();
      const sink = adapters.clickStream ? await adapters.clickStream.openSink() : reach('analytics');
      const fallback = adapters.clickStream && canReach('analytics') ? reach('analytics') : undefined;
      if (!canReach('analytics')) log.warn(NO_FALLBACK);
      return {
        service: createRedirect({
          routes,
          domainSource: await adapters.domainSource(),
          useCounters: await adapters.useCounters(),
          clicks: keep(createClickRecorder({ sink, fallback })),
          clock,
        }),
      };
    },
  },

  shortening: {
    role: 'shortening',
    thread: 'api',
    calls: ['keygen', 'analytics'],
    async start({ settings, secret, adapters, keep, reach }) {
      const { createShortening } = await import('@shorthop/shortening');
      const stores = await adapters.shorteningStores();
      keep(sweepMailFolder(settings));
      return keep(
        await createShortening({
          ...commonOptions(settings, secret),
          ...(await safetyOptions(settings)),
          importsPerDay: settings.RATE_LIMITS === 'on' ? settings.IMPORTS_PER_DAY : null,
          stores,
          cache: await adapters.linkCache(),
          counter: adapters.windowCounter(),
          mailer: keep(mailerFor(settings, stores.outbox)),
          webhooks: webhookOptions(settings),
          keygen: reach('keygen'),
          analytics: reach('analytics'),
        }),
      );
    },
  },

  api: {
    role: 'gateway',
    thread: 'api',
    calls: ['shortening'],
    async start({ settings, secret, adapters, keep, started, reach }) {
      const { createGateway, forwardInProcess } = await import('@shorthop/gateway');
      const stores = await adapters.gatewayStores();
      keep(sweepMailFolder(settings));
      const routes = started.get('shortening')?.routes;
      return keep(
        await createGateway({
          ...commonOptions(settings, secret),
          ...gatewayOptions(settings),
          geoipDb: visitOptions(settings).geoipDb,
          isDemo: settings.isDemo ?? false,
          webRoot: fileURLToPath(new URL('web', import.meta.url)),
          stores,
          counter: adapters.windowCounter(),
          mailer: keep(mailerFor(settings, stores.outbox)),
          visits: reach('front'),
          shortening: reach('shortening'),
          forward: routes ? forwardInProcess(routes) : await (adapters.peers as Peers).forwardToShortening(),
        }),
      );
    },
  },

  front: {
    role: 'gateway',
    thread: 'main',
    calls: ['redirect'],
    async start({ settings, secret, adapters, keep, reach }) {
      const { createFront } = await import('@shorthop/gateway/front');
      return keep(
        await createFront({
          ...commonOptions(settings, secret),
          rateLimits: gatewayOptions(settings).rateLimits,
          visits: visitOptions(settings),
          visitorKeys: await adapters.visitorKeys(),
          redirect: reach('redirect'),
          api: reach('api'),
        }),
      );
    },
  },
};
