import ipaddr from 'ipaddr.js';

/**
 * What a list names, in the one spelling in which it is compared: a host (`a.example`), a whole top-level domain
 * (`.example`), a URL without its scheme, port and fragment (`a.example/page?id=1`), or an adblock pattern for the
 * paths of a host and its subdomains (`||a.example/files/*.exe^`).
 */
export type Entry = string;

const UNRESERVED = /^[\w.~-]$/;

export function hostEntryOf({ hostname }: URL): Entry {
  if (!hostname.startsWith('[')) return hostname.replace(/\.+$/, '');
  const address = ipaddr.process(hostname.slice(1, -1));
  return address.kind() === 'ipv4' ? address.toString() : hostname;
}

export function isHostEntry(text: string): boolean {
  return /^(?:[\w-]+\.)*[\w-]+$|^\[/.test(text);
}

/** For lists in which a name without a dot is a top-level domain. Null for what is no host name or address. */
export function domainEntryOf(name: string): Entry | null {
  const url = /[\s/\\?#@]/.test(name) ? null : URL.parse(`http://${name}`);
  const host = url && hostEntryOf(url);
  // The parser would read `10.1` as the address 10.0.0.1.
  if (!host || !isHostEntry(host) || (/^[\d.]+$/.test(name) && name !== host)) return null;
  return /[.:]/.test(host) ? host : `.${host}`;
}

/** A server reads `%61` as `a`, and `%2f` as `%2F`. */
export function withPlainEscapes(text: string): string {
  return text.replace(/%[\da-f]{2}/gi, (escape) => {
    const character = String.fromCharCode(parseInt(escape.slice(1), 16));
    return UNRESERVED.test(character) ? character : escape.toUpperCase();
  });
}

export function urlEntryOf(url: URL): Entry {
  return hostEntryOf(url) + withPlainEscapes(url.pathname + url.search);
}

export function patternEntryOf(domain: Entry, pattern: string): Entry {
  return `||${domain}${pattern}`;
}

/** Undoes `patternEntryOf`. Any other entry comes back whole, with an empty pattern. */
export function splitPatternEntry(entry: Entry): [domain: Entry, pattern: string] {
  if (!entry.startsWith('||')) return [entry, ''];
  const end = entry.slice(2).search(/[/^|]/) + 2;
  return [entry.slice(2, end), entry.slice(end)];
}

/** The host under which the links that an entry covers can be found. */
export function hostOfEntry(entry: Entry): string {
  return splitPatternEntry(entry)[0].replace(/^\.|[/ ].*/g, '');
}
