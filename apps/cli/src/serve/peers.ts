import type { RequestListener } from 'node:http';
import {
  analyticsContract,
  keygenContract,
  Problem,
  redirectContract,
  shorteningContract,
  type ServiceContract,
} from '@shorthop/contracts';
import {
  afterBodyStarts,
  createSignedApi,
  createUpstream,
  deriveCallKey,
  sendProblem,
  type Upstream,
} from '@shorthop/http';
import { connectService, serveService } from '@shorthop/http/remote';
import { MIN_SECRET_LENGTH } from '../settings/server';
import type { Settings } from '../settings/settings';
import { settingError } from '../settings/values';
import type { Peers } from './adapters';
import { roleTable, type Keep } from './role-table';
import type { Role } from './roles';

type Callee = Exclude<Role, 'gateway'>;

const contracts: Record<Callee, ServiceContract<object>> = {
  analytics: analyticsContract,
  keygen: keygenContract,
  redirect: redirectContract,
  shortening: shorteningContract,
};

const urlSettingOf = (role: Callee) => `${role.toUpperCase() as Uppercase<Callee>}_URL` as const;

const refuse: RequestListener = (_request, response) =>
  sendProblem(
    response,
    new Problem('not_found', 'This process has no public API. Call the gateway instead.'),
  );

/** Checks that this process can call the roles that it does not run. Returns the secret. */
export function prepareCluster(settings: Settings, roles: Role[]): string {
  if (settings.SECRET === undefined) {
    throw settingError(
      'SECRET',
      `is needed in a cluster: ${MIN_SECRET_LENGTH} or more characters, the same everywhere`,
    );
  }
  for (const { role, calls } of Object.values(roleTable)) {
    const missing = calls.find((callee) => !roles.includes(callee) && !settings[urlSettingOf(callee)]);
    if (!missing || !roles.includes(role)) continue;
    throw settingError(
      urlSettingOf(missing),
      `is needed, since ${role} calls ${missing}, which --role leaves out`,
    );
  }
  return settings.SECRET;
}

export function createPeers(settings: Settings, secret: string, keep: Keep): Peers {
  const callKey = deriveCallKey(secret);
  const upstreams = new Map<Callee, Upstream>();

  function upstreamOf(role: Callee): Upstream {
    const upstream = upstreams.get(role) ?? keep(createUpstream(role, settings[urlSettingOf(role)] ?? []));
    upstreams.set(role, upstream);
    return upstream;
  }

  return {
    connect: (name) => connectService(contracts[name as Callee], upstreamOf(name as Callee), callKey),
    hasUrlOf: (name) => settings[urlSettingOf(name as Callee)] !== undefined,
    async forwardToShortening() {
      const { createForwarder } = await import('@shorthop/gateway/forwarder');
      return createForwarder(upstreamOf('shortening'), callKey);
    },
    serve(parts) {
      const handlers = [...parts].map(([name, { service }]) =>
        serveService(contracts[name as Callee], service as object, callKey),
      );
      const routes = parts.get('shortening')?.routes;
      const api = routes ? afterBodyStarts(createSignedApi('shortening', routes, callKey)) : refuse;
      return (request, response) => {
        if (!handlers.some((handle) => handle(request, response))) api(request, response);
      };
    },
  };
}
