import type { CreatedLink, Link } from '@shorthop/client';
import { api } from '../api/client';
import { createTabStore } from '../ui/tab-store';

/** The server shows a management token once, so this tab keeps it, through Sign up, Back and a reload. */
export const anonymousLinks = createTabStore<CreatedLink[]>('anonymous-links', []);

export function updateKeptLink(changed: Link): void {
  anonymousLinks.set(
    anonymousLinks
      .get()
      .map((link) => (link.short_url === changed.short_url ? { ...link, ...changed } : link)),
  );
}

export function forgetLink({ short_url }: Link): void {
  anonymousLinks.set(anonymousLinks.get().filter((link) => link.short_url !== short_url));
}

export async function claimLink({ code, domain }: Link, token: string): Promise<Link> {
  const claimed = await api.claimLink({ code, domain, body: { token } });
  forgetLink(claimed);
  return claimed;
}
