import type { LinkAddress } from '../api/link-address';
import { useSession } from '../api/session';

/** Gives the path of a link's page: its management page, when a token opens it. */
export function useLinkPage(): (address: LinkAddress) => string {
  const [defaultDomain] = useSession().instance.domains;
  return ({ code, domain, token }) => {
    const path = `/app/${token ? 'manage' : 'links'}/${encodeURIComponent(code)}`;
    const page = domain && domain !== defaultDomain ? `${path}?domain=${encodeURIComponent(domain)}` : path;
    return token ? `${page}#token=${token}` : page;
  };
}
