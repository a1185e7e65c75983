import { isIP } from 'node:net';
import { LRUCache } from 'lru-cache';

const MAX_HOST_LENGTH = 253;
/** Long enough for any scheme, host and port. */
const ORIGIN = /^[a-z][a-z\d+.-]{0,31}:\/\/[^/?#]{1,300}(?![^/?#])/i;

function parseHost(origin: string): string {
  const host = URL.parse(origin)?.hostname.toLowerCase().replace(/\.$/, '') ?? '';
  // An address may be the visitor's own, and those are never kept.
  const isAddress = host.startsWith('[') || isIP(host) !== 0;
  return host === '' || host.length > MAX_HOST_LENGTH || isAddress ? 'unknown' : host;
}

const hosts = new LRUCache<string, string>({ max: 5000 });

/** The host of a `Referer` header: empty if there was no header, and `unknown` if it names no host. */
export function referrerHost(referrer: string): string {
  if (referrer === '') return '';
  const origin = ORIGIN.exec(referrer)?.[0];
  if (origin === undefined) return 'unknown';
  let host = hosts.get(origin);
  if (host === undefined) {
    host = parseHost(origin);
    // A slice would keep the whole header alive.
    hosts.set(structuredClone(origin), host);
  }
  return host;
}
