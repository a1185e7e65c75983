import type { LinkEdit, LinkView } from '@shorthop/contracts';
import type { InfiniteData } from '@tanstack/react-query';
import { isProblem } from '../api/api-error';
import { call, send } from '../api/client';
import { linkOptions, linkPath, type LinkAddress } from '../api/link-address';
import { queryClient } from '../api/query-client';
import type { Page } from '../api/use-pages';

export type LinksPage = Page & { links: LinkView[] };

/** A link, with the management token that opened it, if one did. */
export type OpenedLink = LinkView & LinkAddress;

export function readLink(address: LinkAddress): Promise<LinkView> {
  return call('GET', linkPath(address), linkOptions(address));
}

/** A list keeps the row where it is, even if it no longer matches, so that a delete can be undone there. */
async function showEverywhere(link: LinkView): Promise<LinkView> {
  const updated = (shown: LinkView): LinkView => (shown.short_url === link.short_url ? link : shown);
  // A poll that began before the change would bring the old state back.
  await queryClient.cancelQueries({ queryKey: ['link'] });
  queryClient.setQueriesData<LinkView>({ queryKey: ['link'] }, (shown) => shown && updated(shown));
  queryClient.setQueriesData<InfiniteData<LinksPage>>(
    { queryKey: ['/links'] },
    (list) =>
      list && { ...list, pages: list.pages.map((page) => ({ ...page, links: page.links.map(updated) })) },
  );
  return link;
}

export async function reloadLink(address: LinkAddress): Promise<LinkView> {
  return showEverywhere(await readLink(address));
}

export async function editLink(link: OpenedLink, body: LinkEdit): Promise<LinkView> {
  return showEverywhere(
    await call('PATCH', linkPath(link), { ...linkOptions(link), body, version: link.version }),
  );
}

/** For an edit without a form: after a lost race the new state is shown, and the next try builds on it. */
export async function editOrReload(link: OpenedLink, body: LinkEdit): Promise<LinkView> {
  return editLink(link, body).catch(async (error: unknown) => {
    if (!isProblem(error, 'version_mismatch')) throw error;
    await reloadLink(link);
    throw new Error('This link was changed a moment ago. Check it, then try again.');
  });
}

export async function deleteLink(address: LinkAddress): Promise<LinkView> {
  await send('DELETE', linkPath(address), linkOptions(address));
  return reloadLink(address);
}

export async function restoreLink(address: LinkAddress): Promise<LinkView> {
  return showEverywhere(await call('POST', linkPath(address, '/restore'), linkOptions(address)));
}
