import { isIP } from 'node:net';
import ipaddr from 'ipaddr.js';

/**
 * What a list names, in the one spelling in which it is compared: a host (`a.example`), a whole top-level domain
 * (`.example`), or a URL without its scheme, port and fragment (`a.example/page?id=1`).
 */
export type Entry = string;

const UNRESERVED = /^[\w.~-]$/;

export function hostEntryOf({ hostname }: URL): Entry {
  if (!hostname.startsWith('[')) return hostname.replace(/\.+$/, '');
  const address = ipaddr.process(hostname.slice(1, -1));
  return address.kind() === 'ipv4' ? address.toString() : hostname;
}

/** A server reads `%61` as `a`, and `%2f` as `%2F`. */
function withPlainEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return UNRESERVED.test(character) ? character : escape.toUpperCase();
  });
}

export function urlEntryOf(url: URL): Entry {
  return hostEntryOf(url) + withPlainEscapes(url.pathname + url.search);
}

/** The host under which the links that an entry covers can be found. */
export function hostOfEntry(entry: Entry): string {
  return entry.replace(/^\.|\/.*/g, '');
}

/** Every entry that would cover this destination. A query added to a listed URL does not get it past. */
export function entriesCovering(destination: string): Entry[] {
  const url = new URL(destination);
  if (url.protocol !== 'http:' && url.protocol !== 'https:') return [];
  const host = hostEntryOf(url);
  const labels = isIP(host) ? [] : host.split('.');
  const parents = labels.map((_, index) => labels.slice(index).join('.')).slice(1);
  const exact = urlEntryOf(url);
  const domains = parents.map((parent) => (parent.includes('.') ? parent : `.${parent}`));
  return [...new Set([host, ...domains, exact, exact.replace(/\?.*/, '')])];
}
