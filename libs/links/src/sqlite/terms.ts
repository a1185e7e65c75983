import type { Link } from '../link';
import { hostsOf } from '../link-queries';

// The terms under which `link_terms` files a link. They are short hashes, so a hit is only a candidate.
// Removing a link's entry takes the very terms that were added: any change here needs a migration that rebuilds it.

function termFor(fact: string): string {
  let low = 0x811c9dc5;
  let high = 0x9e3779b9;
  for (let index = 0; index < fact.length; index++) {
    const unit = fact.charCodeAt(index);
    low = Math.imul(low ^ unit, 0x01000193);
    high = Math.imul((high << 5) ^ (high >>> 27) ^ unit, 0x85ebca6b);
  }
  return (high >>> 12).toString(32) + (low >>> 7).toString(32);
}

export const urlTerm = (ownerId: string, url: string): string => termFor(`${ownerId} ${url}`);
export const hostTerm = (host: string): string => termFor(host);

export function termsOf(link: Link): string {
  const { ownerId, longUrl } = link;
  const terms = hostsOf(link).map(hostTerm);
  if (ownerId !== null && longUrl !== null) terms.push(urlTerm(ownerId, longUrl));
  return terms.join(' ');
}
