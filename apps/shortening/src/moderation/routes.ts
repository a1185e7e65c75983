import { operations, type ModeratedLinkView } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Link } from '@shorthop/links';
import { toRfc3339 } from '@shorthop/platform';
import type { Router } from 'express';
import { refOf } from '../links/find-link';
import type { LinkViews } from '../links/link-view';
import {
  blockLink,
  dismissReport,
  listAdminActions,
  listReports,
  reportLink,
  searchAllLinks,
  unblockLink,
  type ModerationContext,
} from './moderation';

export function serveModeration(router: Router, context: ModerationContext, views: LinkViews): void {
  const viewsOf = async (links: Link[]): Promise<ModeratedLinkView[]> =>
    (await views.withClicks(links)).map((view, index) => ({
      ...view,
      blocked_by: Object.keys(links[index]?.blockedAt ?? {}).sort() as ModeratedLinkView['blocked_by'],
    }));

  route(router, operations.reportLink, async ({ caller, body }) => {
    await reportLink(context, caller, body.short_url, body.reason);
    return { status: 202 };
  });

  route(router, operations.listReports, async ({ caller, query }) => {
    const { items, links, nextCursor } = await listReports(context, caller, query);
    const viewById = new Map((await viewsOf(links)).map((view, index) => [links[index]?.id, view]));
    const reports = items.flatMap(({ id, at, linkId, reason, destinations = null }) => {
      const link = viewById.get(linkId);
      return link
        ? { id, short_url: link.short_url, reason, destinations, created_at: toRfc3339(at), link }
        : [];
    });
    return { status: 200, body: { reports, next_cursor: nextCursor } };
  });

  route(router, operations.dismissReport, async ({ caller, params }) => {
    await dismissReport(context, caller, params.id);
    return { status: 204 };
  });

  route(router, operations.findLinks, async ({ caller, query }) => {
    const { links, nextCursor } = await searchAllLinks(context, caller, query);
    return { status: 200, body: { links: await viewsOf(links), next_cursor: nextCursor } };
  });

  route(router, operations.blockLink, async (call) => {
    const { visible } = await blockLink(context, call.caller, refOf(call));
    return { status: visible ? 204 : 202 };
  });

  route(router, operations.unblockLink, async (call) => {
    const { visible } = await unblockLink(context, call.caller, refOf(call));
    return { status: visible ? 204 : 202 };
  });

  route(router, operations.listAdminActions, async ({ caller, query }) => {
    const { items, nextCursor } = await listAdminActions(context, caller, query);
    const actions = items.map(({ at, by, action, target }) => ({
      at: toRfc3339(at),
      by,
      action,
      target:
        'code' in target
          ? context.domains.shortUrl(target)
          : 'accountId' in target
            ? target.accountId
            : target.workspaceId,
    }));
    return { status: 200, body: { actions, next_cursor: nextCursor } };
  });
}
