import { isIP } from 'node:net';
import { normalisePath } from './adblock-pattern';
import { hostEntryOf, urlEntryOf, type Entry } from './entries';

/** A destination, in the forms in which lists name it. */
export interface Target {
  /** Its host, then each parent up to the top-level domain. */
  domains: Entry[];
  /** With and without its query, so that adding a query does not get a listed URL past. */
  urls: Entry[];
  /** What adblock patterns are compared with. */
  path: string;
}

/** Null for a destination that is no web page. */
export function targetOf(destination: string): Target | null {
  const url = new URL(destination);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return null;
  const host = hostEntryOf(url);
  const labels = isIP(host) ? [] : host.split('.');
  const parents = labels.map((_, index) => labels.slice(index).join('.')).slice(1);
  const exact = urlEntryOf(url);
  return {
    domains: [host, ...parents.map((parent) => (parent.includes('.') ? parent : `.${parent}`))],
    urls: [...new Set([exact, exact.replace(/\?.*/, '')])],
    path: normalisePath(url.pathname + url.search + url.hash),
  };
}
