import type { AnalyticsService } from '@shorthop/contracts';
import type { Domains, Link, LinkStore } from '@shorthop/links';
import { letOthersRun, type Clock } from '@shorthop/platform';
import { EXPORT_HEADER, exportRows } from './export-rows';

const PAGE_SIZE = 500;

export interface ExporterParts {
  store: LinkStore;
  analytics: Pick<AnalyticsService, 'totals'>;
  domains: Domains;
  clock: Clock;
}

async function* pagesOf(store: LinkStore, ownerId: string, now: number): AsyncGenerator<Link[]> {
  let cursor: string | undefined;
  do {
    const page = await store.list({ ownerId, status: 'any', now, limit: PAGE_SIZE, cursor });
    yield page.links;
    cursor = page.nextCursor ?? undefined;
    await letOthersRun();
  } while (cursor !== undefined);
}

/** Aliases come last: the alias `menu` can be added beside the exact code `Menu`, but not the other way round. */
async function* pagesToImport(store: LinkStore, ownerId: string, now: number): AsyncGenerator<Link[]> {
  let hasAliases = false;
  for await (const links of pagesOf(store, ownerId, now)) {
    hasAliases ||= links.some(({ isAlias }) => isAlias);
    yield links.filter(({ isAlias }) => !isAlias);
  }
  if (!hasAliases) return;
  for await (const links of pagesOf(store, ownerId, now)) yield links.filter(({ isAlias }) => isAlias);
}

/** An account's links as CSV, a page at a time. It fails while analytics is away, rather than lose the clicks. */
export async function* exportLinks(ownerId: string, parts: ExporterParts): AsyncGenerator<string> {
  const { store, analytics, domains, clock } = parts;
  const now = clock();
  // It waits for the first links, so that nothing is sent before the stores have answered once.
  let header = EXPORT_HEADER;
  for await (const links of pagesToImport(store, ownerId, now)) {
    if (links.length === 0) continue;
    const totals = await analytics.totals({ linkIds: links.map(({ id }) => id) });
    const clicksOf = (link: Link, index: number): number => link.importedClicks + (totals[index] ?? 0);
    yield (
      header + exportRows(links.map((link, index) => ({ link, clicks: clicksOf(link, index), domains, now })))
    );
    header = '';
  }
  yield header;
}
