import { fieldProblem, type HostHistory } from '@shorthop/contracts';
import { NO_HISTORY, withHosts, withoutPort } from './hosts/host-history';

/** The short domains. A link holds its domain's stored name and not its host, so it survives a change of address. */
export interface Domains {
  /** Those that the settings list, the default one first. */
  hosts: string[];
  homeUrl: string;
  defaultDomain(): string;
  /** The stored name of a listed host, in any spelling; undefined for any other host. */
  find(host: string): string | undefined;
  /** The stored name whose links answer a visit with this `Host` header. */
  visitedAt(host: string): string;
  hostOf(domain: string): string;
  shortUrl(link: { domain: string; code: string }): string;
  /** Whether a destination would lead back to this service. */
  owns: (url: URL) => boolean;
}

/** No host has a space, so no link is stored under this name. */
const NO_LINKS = 'not served';

/** The host as a browser would send it, less a trailing dot; undefined if it is not a host. */
export function canonicalHost(host: string, protocol: string): string | undefined {
  if (/[/?#@\\]/.test(host)) return undefined;
  return URL.parse(`${protocol}//${host}`)?.host.replace(/\.(?=:|$)/, '');
}

function lookUp(domains: Map<string, string>, host: string, protocol: string): string | undefined {
  if (domains.has(host)) return domains.get(host);
  const canonical = canonicalHost(host, protocol) ?? '';
  // A domain that is listed without a port is ours on every port.
  return domains.get(canonical) ?? domains.get(withoutPort(canonical));
}

export function createDomains(
  publicUrl: string,
  furtherHosts: string[],
  stored: HostHistory = NO_HISTORY,
): Domains {
  const { protocol, host: defaultHost } = new URL(publicUrl);
  const hosts = [
    ...new Set([defaultHost, ...furtherHosts.flatMap((host) => canonicalHost(host, protocol) ?? [])]),
  ];
  const { hosts: known, defaultDomain } = withHosts(stored, hosts);
  const listed = new Map(
    known.filter(({ host }) => hosts.includes(host)).map(({ host, domain }) => [host, domain]),
  );
  const served = new Set(listed.values());
  // A host that was renamed goes on answering with its links, which are in print under the old name.
  const visited = new Map(known.map(({ host, domain }) => [host, served.has(domain) ? domain : NO_LINKS]));
  // Of the hosts that share a stored name, the first listed one is shown, or else the newest.
  const shown = new Map(known.map(({ host, domain }) => [domain, host]));
  for (const host of hosts.toReversed()) shown.set(listed.get(host) ?? host, host);

  const hostOf = (domain: string): string => shown.get(domain) ?? domain;
  const isAllDefault = [...visited.values()].every((domain) => domain === defaultDomain);
  return {
    hosts,
    homeUrl: `${protocol}//${defaultHost}/`,
    defaultDomain: () => defaultDomain,
    find: (host) => lookUp(listed, host, protocol),
    visitedAt: (host) => (isAllDefault ? defaultDomain : (lookUp(visited, host, protocol) ?? defaultDomain)),
    hostOf,
    shortUrl: ({ domain, code }) => `${protocol}//${hostOf(domain)}/${code}`,
    owns: (url) => lookUp(listed, url.host, protocol) !== undefined,
  };
}

/** The stored name of the domain that a call names, or of the default one. */
export function domainNamed(host: string | undefined, domains: Domains): string {
  const domain = host ? domains.find(host) : domains.defaultDomain();
  if (domain !== undefined) return domain;
  throw fieldProblem('invalid_request', 'domain', `must be one of ${domains.hosts.join(', ')}`);
}
