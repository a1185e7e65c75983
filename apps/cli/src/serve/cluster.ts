import type { RequestListener } from 'node:http';
import { Problem, type ServiceContract } from '@shorthop/contracts';
import { awaitingGoAhead, createUpstream, deriveCallKey, sendProblem, type Upstream } from '@shorthop/http';
import { connectService, serveService, type CallHandler } from '@shorthop/http/remote';
import type { Stoppable } from '@shorthop/platform';
import { connectKafka } from '@shorthop/platform/kafka';
import { connectRedis } from '@shorthop/platform/redis';
import { watchClusterBackups } from '../backup/ledger/watch-cluster';
import { kafkaOptions, redisOptions } from '../settings/cluster';
import { MIN_SECRET_LENGTH } from '../settings/server';
import type { Settings } from '../settings/settings';
import { settingError } from '../settings/values';
import { clusterRoles, type Wiring } from './cluster-roles';
import { openMongo } from './cluster-storage';
import { listenPrivately } from './http-server';
import type { Role, RunningRoles } from './roles';

const refuse: RequestListener = (_request, response) =>
  sendProblem(
    response,
    new Problem('not_found', 'This process has no public API. Call the gateway instead.'),
  );

/** Where the roles run that this process calls and does not hold. */
function urlsOfOthers(settings: Settings, roles: Role[]): [Role, string[]][] {
  return roles.flatMap((role) =>
    clusterRoles[role].calls.flatMap((callee): [Role, string[]][] => {
      if (roles.includes(callee)) return [];
      const name = `${callee.toUpperCase() as Uppercase<typeof callee>}_URL` as const;
      const urls = settings[name];
      if (!urls)
        throw settingError(name, `is needed, since ${role} calls ${callee}, which --role leaves out`);
      return [[callee, urls]];
    }),
  );
}

/** Any set of roles on MongoDB, Redis and Kafka. It waits for no server and no other service. */
export async function startCluster(settings: Settings, roles: Role[]): Promise<RunningRoles> {
  const secret = settings.SECRET;
  if (secret === undefined) {
    throw settingError(
      'SECRET',
      `is needed in a cluster: ${MIN_SECRET_LENGTH} or more characters, the same everywhere`,
    );
  }
  const callKey = deriveCallKey(secret);
  const parts: Stoppable[] = [];
  const keep: Wiring['keep'] = (part) => (parts.push(part), part);

  function openUpstream(name: string, urls: string[]): Upstream {
    const upstream = createUpstream(name, urls);
    keep({ stop: async () => upstream.stop() });
    return upstream;
  }
  const upstreams = new Map<string, Upstream>(
    urlsOfOthers(settings, roles).map(([role, urls]) => [role, openUpstream(role, urls)]),
  );

  const mongo = openMongo(settings);
  keep({ stop: () => mongo.close() });
  if (roles.includes('gateway')) keep(await watchClusterBackups(mongo));
  const services = new Map<string, unknown>();
  const handlers: CallHandler[] = [];
  let api = refuse;

  const wiring: Wiring = {
    settings,
    secret,
    mongo,
    kafka: connectKafka(kafkaOptions(settings)),
    keep,
    openRedis() {
      const redis = connectRedis(redisOptions(settings));
      keep({ stop: () => redis.close() });
      return redis;
    },
    offer(contract, service) {
      services.set(contract.name, service);
      handlers.push(serveService(contract, service, callKey));
    },
    reach<Service>(contract: ServiceContract<Service>) {
      const upstream = upstreams.get(contract.name);
      return upstream
        ? connectService(contract, upstream, callKey)
        : (services.get(contract.name) as Service);
    },
    async shorteningApi() {
      // The gateway's routes are proxied even to a shortening in its own process, whose API `api` is by now.
      return (
        upstreams.get('shortening') ?? openUpstream('shortening', [keep(await listenPrivately(api)).url])
      );
    },
  };

  for (const [role, definition] of Object.entries(clusterRoles)) {
    if (roles.includes(role as Role)) api = (await definition.start(wiring)) ?? api;
  }

  const signedApi = awaitingGoAhead(api);
  const internal: RequestListener = (request, response) => {
    if (!handlers.some((handle) => handle(request, response))) signedApi(request, response);
  };
  return {
    // A gateway's port is public, so it takes no calls for the roles beside it.
    listener: roles.includes('gateway') ? api : internal,
    async stop() {
      for (const part of parts.reverse()) await part.stop();
    },
  };
}
