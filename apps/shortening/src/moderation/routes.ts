import { operations, Problem, type AdminActionView, type ReportView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import { domainNamed, type Domains, type LinkPage, type LinkStore, type PageRequest } from '@shorthop/links';
import { toRfc3339 } from '@shorthop/platform';
import type { Router } from 'express';
import { findByCode, type LinkFinder } from '../links/link-finder';
import type { LinkViews } from '../links/link-view';
import type { Moderation } from './moderation';
import type { AdminAction, ModerationStore, Report } from './moderation-store';
import { pageOf } from './timed-ids';
import { findByShortUrl, hostNamed } from './typed-links';

export interface ModerationRouteParts {
  moderation: Moderation;
  store: ModerationStore;
  links: LinkStore;
  finder: LinkFinder;
  views: LinkViews;
  domains: Domains;
}

interface Search extends PageRequest {
  code?: string;
  domain?: string;
  host?: string;
}

export function serveModeration(router: Router, parts: ModerationRouteParts): void {
  const { moderation, store, links, finder, views, domains } = parts;

  async function viewReports(reports: Report[]): Promise<ReportView[]> {
    const reported = (await links.get([...new Set(reports.map(({ linkId }) => linkId))])).filter(
      (link) => link !== null,
    );
    const linkViews = await views.withClicks(reported);
    const viewById = new Map(reported.map(({ id }, index) => [id, linkViews[index]]));
    return reports.flatMap(({ id, at, linkId, reason }) => {
      const link = viewById.get(linkId);
      return link ? { id, short_url: link.short_url, reason, created_at: toRfc3339(at), link } : [];
    });
  }

  function viewAction({ at, by, action, target }: AdminAction): AdminActionView {
    return {
      at: toRfc3339(at),
      by,
      action,
      target: 'code' in target ? domains.shortUrl(target) : target.accountId,
    };
  }

  /** Without a domain, a code is looked for on all of them. */
  async function search({ code, domain, host, limit, cursor }: Search): Promise<LinkPage> {
    if (host && !code) return links.findByHosts([hostNamed(host)], { limit, cursor });
    if (host || !code) throw new Problem('invalid_request', 'Give either code or host.');
    const found = code.includes('/')
      ? [findByShortUrl(links, domains, code)]
      : (domain ? [domain] : domains.hosts).map((each) =>
          findByCode(links, domainNamed(each, domains), code.trim()),
        );
    return { links: (await Promise.all(found)).filter((link) => link !== null), nextCursor: null };
  }

  route(router, operations.reportLink, async ({ body }) => {
    const link = await findByShortUrl(links, domains, body.short_url);
    if (!link)
      throw new Problem(
        'link_not_found',
        `This is not a link on ${domains.hosts.join(' or ')}. Copy the whole short URL.`,
      );
    await moderation.report(link, body.reason);
    return { status: 202 };
  });

  route(router, operations.listReports, async ({ query }) => {
    const { items, nextCursor } = await pageOf((before, limit) => store.reports(before, limit), query);
    return { status: 200, body: { reports: await viewReports(items), next_cursor: nextCursor } };
  });

  route(router, operations.dismissReport, async ({ params, caller }) => {
    await moderation.dismiss(params.id, caller.id);
    return { status: 204 };
  });

  route(router, operations.findLinks, async ({ query }) => {
    const page = await search(query);
    return { status: 200, body: { links: await views.withClicks(page.links), next_cursor: page.nextCursor } };
  });

  route(router, operations.blockLink, async (call) => {
    const { visible } = await moderation.block(await finder.anyLink(call), call.caller.id);
    return { status: visible ? 204 : 202 };
  });

  route(router, operations.unblockLink, async (call) => {
    const { visible } = await moderation.unblock(await finder.anyLink(call), call.caller.id);
    return { status: visible ? 204 : 202 };
  });

  route(router, operations.listAdminActions, async ({ query }) => {
    const { items, nextCursor } = await pageOf((before, limit) => store.actions(before, limit), query);
    return { status: 200, body: { actions: items.map(viewAction), next_cursor: nextCursor } };
  });
}
