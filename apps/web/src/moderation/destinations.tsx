import type { Link } from '@shorthop/client';
import type { ReactNode } from 'react';

/** Every address that a visit can reach, each once. A split takes the place of the main destination. */
export function destinationsOf({ long_url, rules, split }: Link): string[] {
  const all = [...(split.length > 0 ? split : [{ long_url }]), ...rules].map((target) => target.long_url);
  return [...new Set(all.filter((url) => url !== null))];
}

/** As text, since a reported address is not one to open by accident. */
export function AddressList({ urls }: { urls: string[] }): ReactNode {
  return urls.length === 0 ? 'Nothing: it was erased' : urls.map((url) => <p key={url}>{url}</p>);
}
