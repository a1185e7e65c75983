import { fieldProblem, linkSchema, operations, type LinkView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { domainNamed, searchTermsOf, type Domains, type LinkFilter, type LinkStore } from '@shorthop/links';
import type { Clock } from '@shorthop/platform';
import type { Router } from 'express';
import { checkDestination } from './destination';
import { historyOf } from './history';
import type { LinkFinder } from './link-finder';
import { etagOf, type LinkViews } from './link-view';

const FIELD_NAMES = Object.keys(linkSchema.shape) as (keyof LinkView)[];

function fieldsNamed(list: string): (keyof LinkView)[] {
  const names = list.split(',').map((name) => name.trim() as keyof LinkView);
  if (names.every((name) => FIELD_NAMES.includes(name))) return names;
  throw fieldProblem(
    'invalid_request',
    'fields',
    `must be a comma-separated choice of ${FIELD_NAMES.join(', ')}`,
  );
}

interface ReadParts {
  store: LinkStore;
  finder: LinkFinder;
  views: LinkViews;
  domains: Domains;
  clock: Clock;
}

export function serveReads(router: Router, { store, finder, views, domains, clock }: ReadParts): void {
  route(router, operations.listLinks, async ({ caller, query }) => {
    const filter: LinkFilter = {
      ownerId: caller.id,
      status: query.status ?? 'kept',
      now: clock(),
      longUrl: query.long_url === undefined ? undefined : checkDestination(query.long_url, domains),
      domain: query.domain ? domainNamed(query.domain, domains) : undefined,
      tags: [query.tag ?? []].flat().filter(Boolean),
      expiresBefore: query.expires_before === undefined ? undefined : Date.parse(query.expires_before),
      search: query.q?.trim() ? searchTermsOf(query.q, domains) : undefined,
    };
    const cursor = query.cursor || undefined;
    const { links, nextCursor } = await store.list({ ...filter, limit: query.limit, cursor });
    const isWhole = cursor === undefined && nextCursor === null;
    const [{ total, capped }, shown] = await Promise.all([
      isWhole ? { total: links.length, capped: false } : store.count(filter),
      views.withClicks(links),
    ]);
    return { status: 200, body: { links: shown, next_cursor: nextCursor, total, total_capped: capped } };
  });

  route(router, operations.getLink, async (call) => {
    const names = call.query.fields === undefined ? FIELD_NAMES : fieldsNamed(call.query.fields);
    const link = await finder.toRead(call);
    const view = names.includes('clicks') ? await views.oneWithClicks(link) : views.viewOf(link, null);
    const body = Object.fromEntries(names.map((name) => [name, view[name]])) as LinkView;
    return { status: 200, body, headers: { ETag: etagOf(link) } };
  });

  route(router, operations.getLinkHistory, async (call) => {
    return { status: 200, body: await historyOf(store, await finder.toRead(call), call.query.before) };
  });
}
