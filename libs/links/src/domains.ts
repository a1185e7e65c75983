import { fieldProblem } from '@shorthop/contracts';

/** The short domains. Links store the default one as the empty string, so they survive a change of address. */
export interface Domains {
  /** The default domain's host first. */
  hosts: string[];
  /** The stored name of one of our hosts, in any spelling; undefined for any other host. */
  find(host: string): string | undefined;
  hostOf(domain: string): string;
  shortUrl(link: { domain: string; code: string }): string;
  /** Whether a destination would lead back to this service. */
  owns(url: URL): boolean;
}

/** The host as a browser would send it, less a trailing dot; undefined if it is not a host. */
export function canonicalHost(host: string, protocol: string): string | undefined {
  if (/[/?#@\\]/.test(host)) return undefined;
  return URL.parse(`${protocol}//${host}`)?.host.replace(/\.(?=:|$)/, '');
}

export function createDomains(publicUrl: string, furtherHosts: string[]): Domains {
  const { protocol, host: defaultHost } = new URL(publicUrl);
  const further = furtherHosts.flatMap((host) => canonicalHost(host, protocol) ?? []);
  const stored = new Map([...further.map((host): [string, string] => [host, host]), [defaultHost, '']]);
  const hostOf = (domain: string): string => domain || defaultHost;
  function find(host: string): string | undefined {
    if (stored.has(host)) return stored.get(host);
    const canonical = canonicalHost(host, protocol) ?? '';
    // A domain that is listed without a port is ours on every port.
    return stored.get(canonical) ?? stored.get(canonical.replace(/:\d+$/, ''));
  }

  return {
    hosts: [...new Set([defaultHost, ...further])],
    find,
    hostOf,
    shortUrl: ({ domain, code }) => `${protocol}//${hostOf(domain)}/${code}`,
    owns: (url) => find(url.host) !== undefined,
  };
}

/** The stored name of the domain that a call names, or of the default one. */
export function domainNamed(host: string | undefined, domains: Domains): string {
  const domain = host ? domains.find(host) : '';
  if (domain !== undefined) return domain;
  throw fieldProblem('invalid_request', 'domain', `must be one of ${domains.hosts.join(', ')}`);
}
