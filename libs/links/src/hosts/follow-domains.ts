import type { HostHistory } from '@shorthop/contracts';
import { repeat, SECOND_MS, UnavailableError, type Stoppable } from '@shorthop/platform';
import { createDomains, type Domains } from '../domains';

export interface FollowedDomains extends Domains, Stoppable {
  /** Until it is, whatever needs a stored name throws `UnavailableError`. */
  isLoaded(): boolean;
  load(): Promise<void>;
}

/** Domains that follow the stored history, to which a process with other settings may add at any time. */
export function followDomains(
  publicUrl: string,
  furtherHosts: string[],
  readHistory: (listed: string[], isFirst: boolean) => Promise<HostHistory>,
): FollowedDomains {
  const { hosts, homeUrl, owns } = createDomains(publicUrl, furtherHosts);
  let current: Domains | undefined;
  let revision = -1;
  let loading: Promise<void> | undefined;

  async function refresh(): Promise<void> {
    const history = await readHistory(hosts, current === undefined);
    if (history.revision <= revision) return;
    revision = history.revision;
    current = createDomains(publicUrl, furtherHosts, history);
  }
  const load = (): Promise<void> => (loading ??= refresh().finally(() => (loading = undefined)));

  function loaded(): Domains {
    if (current) return current;
    throw new UnavailableError('the list of domains');
  }

  return {
    ...repeat('read the domains', SECOND_MS, load),
    hosts,
    homeUrl,
    owns,
    load,
    isLoaded: () => current !== undefined,
    defaultDomain: () => loaded().defaultDomain(),
    find: (host) => loaded().find(host),
    visitedAt: (host) => loaded().visitedAt(host),
    hostOf: (domain) => loaded().hostOf(domain),
    shortUrl: (link) => loaded().shortUrl(link),
  };
}
