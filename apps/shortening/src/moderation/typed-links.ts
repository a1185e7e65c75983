import { unescape } from 'node:querystring';
import { fieldProblem } from '@shorthop/contracts';
import type { Domains, Link, LinkStore } from '@shorthop/links';
import { findByCode } from '../links/link-finder';

/** Takes a URL or a bare host, and what was copied along with it. */
function parseTyped(typed: string): URL | null {
  const text = typed.trim().replace(/^[<("']+|[>"']+$/g, '');
  return URL.parse(/^https?:\/\//i.test(text) ? text : `https://${text}`);
}

/** The link behind a short URL as people pass it on: previews and a sentence's punctuation count as the link. */
export async function findByShortUrl(
  store: LinkStore,
  domains: Domains,
  typed: string,
): Promise<Link | null> {
  const url = parseTyped(typed);
  const domain = url ? domains.find(url.host) : undefined;
  if (!url || domain === undefined) return null;
  return findByCode(store, domain, unescape(url.pathname.slice(1)).replace(/[\s/.,)!+]+$/, ''));
}

/** As the index of hosts spells it. */
export function hostNamed(typed: string): string {
  const host = parseTyped(typed.trim().replace(/^\*?\./, ''))?.hostname.replace(/\.+$/, '');
  if (!host) throw fieldProblem('invalid_request', 'host', 'must be a host, such as example.com');
  return host;
}
