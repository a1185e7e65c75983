import type { RequestListener } from 'node:http';
import {
  analyticsContract,
  keygenContract,
  redirectContract,
  shorteningContract,
  type ServiceContract,
} from '@shorthop/contracts';
import type { Upstream } from '@shorthop/http';
import type { Stoppable } from '@shorthop/platform';
import type { KafkaConnection } from '@shorthop/platform/kafka';
import type { Mongo } from '@shorthop/platform/mongo';
import { createRedisWindowCounter, type Redis } from '@shorthop/platform/redis';
import type { Settings } from '../settings/settings';
import type { Role } from './roles';

/** What a role is wired to. */
export interface Wiring {
  settings: Settings;
  secret: string;
  mongo: Mongo;
  /** One for each role, so that a visit's short deadline cannot open the circuit breaker on a write. */
  openRedis: () => Redis;
  kafka: KafkaConnection;
  /** Whatever is handed over here is stopped before everything that was handed over earlier. */
  keep: <Part extends Stoppable>(part: Part) => Part;
  /** Makes a service callable, by the other roles of this process and by signed calls. */
  offer: <Service>(contract: ServiceContract<Service>, service: Service) => void;
  /** The service itself if it runs in this process, and otherwise its instances elsewhere. */
  reach: <Service>(contract: ServiceContract<Service>) => Service;
  shorteningApi: () => Promise<Upstream>;
}

interface ClusterRole {
  calls: Exclude<Role, 'gateway'>[];
  /** Resolves to the role's part of the API, if it has one. */
  start(wiring: Wiring): Promise<RequestListener | null>;
}

const clock = Date.now;

/** In the order of starting: a role comes after those that it calls. Each loads only its own code. */
export const clusterRoles: Record<Role, ClusterRole> = {
  analytics: {
    calls: [],
    async start({ mongo, kafka, keep, offer }) {
      const { createAnalytics } = await import('@shorthop/analytics');
      const { openMongoStorage } = await import('@shorthop/analytics/mongo');
      const { consumeClicks } = await import('@shorthop/clicks/kafka');
      const analytics = keep(createAnalytics({ stores: openMongoStorage(mongo).stores, clock }));
      keep(consumeClicks(kafka, analytics.sink));
      offer(analyticsContract, analytics.service);
      return null;
    },
  },

  keygen: {
    calls: [],
    async start({ mongo, offer }) {
      const { createKeygen } = await import('@shorthop/keygen');
      const { openMongoStorage } = await import('@shorthop/keygen/mongo');
      offer(keygenContract, createKeygen(openMongoStorage(mongo).stores));
      return null;
    },
  },

  redirect: {
    calls: [],
    async start({ mongo, openRedis, kafka, keep, offer }) {
      const { createClickRecorder } = await import('@shorthop/clicks');
      const { createKafkaClickSink } = await import('@shorthop/clicks/kafka');
      const { createMongoRouteStore } = await import('@shorthop/links/mongo');
      const { createCachedRoutes } = await import('@shorthop/links/redis');
      const { createRedirect } = await import('@shorthop/redirect');
      const routes = keep(
        createCachedRoutes({ redis: openRedis(), store: createMongoRouteStore(mongo), clock }),
      );
      const clicks = keep(createClickRecorder({ sink: keep(createKafkaClickSink(kafka)) }));
      offer(redirectContract, createRedirect({ routes, clicks, clock }));
      return null;
    },
  },

  shortening: {
    calls: ['keygen', 'analytics'],
    async start({ settings, secret, mongo, openRedis, keep, offer, reach }) {
      const { createRedisLinkCache } = await import('@shorthop/links/redis');
      const { openMongoStorage } = await import('@shorthop/shortening/mongo');
      const { startShortening } = await import('./start-shortening');
      const redis = openRedis();
      const shortening = await startShortening(settings, secret, {
        stores: openMongoStorage(mongo).stores,
        cache: createRedisLinkCache(redis),
        counter: createRedisWindowCounter(redis),
        keygen: reach(keygenContract),
        analytics: reach(analyticsContract),
      });
      offer(shorteningContract, keep(shortening).service);
      return shortening.listener;
    },
  },

  gateway: {
    calls: ['shortening', 'redirect'],
    async start({ settings, secret, mongo, openRedis, keep, reach, shorteningApi }) {
      const { openMongoStorage } = await import('@shorthop/gateway/mongo');
      const { startGateway } = await import('./start-gateway');
      const gateway = await startGateway(settings, secret, {
        stores: openMongoStorage(mongo).stores,
        counter: createRedisWindowCounter(openRedis()),
        redirect: reach(redirectContract),
        shortening: reach(shorteningContract),
        shorteningUpstream: await shorteningApi(),
      });
      return keep(gateway).listener;
    },
  },
};
