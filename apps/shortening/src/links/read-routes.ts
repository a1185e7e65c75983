import { fieldProblem, linkSchema, operations, type LinkView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Domains, LinkStore } from '@shorthop/links';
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

export interface ReadParts {
  store: LinkStore;
  finder: LinkFinder;
  views: LinkViews;
  domains: Domains;
  clock: Clock;
}

export function serveReads(router: Router, { store, finder, views, domains, clock }: ReadParts): void {
  route(router, operations.listLinks, async ({ caller, query }) => {
    const { links, nextCursor } = await store.list({
      ownerId: caller.id,
      status: query.status ?? 'kept',
      now: clock(),
      longUrl: query.long_url === undefined ? undefined : checkDestination(query.long_url, domains),
      text: query.q?.trim() || undefined,
      tag: query.tag || undefined,
      limit: query.limit,
      cursor: query.cursor || undefined,
    });
    return { status: 200, body: { links: await views.withClicks(links), next_cursor: nextCursor } };
  });

  route(router, operations.getLink, async (call) => {
    const names = call.query.fields === undefined ? FIELD_NAMES : fieldsNamed(call.query.fields);
    const link = await finder.toRead(call);
    const view = names.includes('clicks') ? await views.oneWithClicks(link) : views.viewOf(link, null);
    const body = Object.fromEntries(names.map((name) => [name, view[name]])) as LinkView;
    return { status: 200, body, headers: { ETag: etagOf(link) } };
  });

  route(router, operations.getLinkHistory, async (call) => {
    const changes = await historyOf(store, await finder.toRead(call), call.query.before);
    return { status: 200, body: { changes } };
  });
}
