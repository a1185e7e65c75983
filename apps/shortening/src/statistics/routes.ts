import { pipeline } from 'node:stream/promises';
import { operations, type AccountStatistics, type ClickView, type LinkStatistics } from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Response, Router } from 'express';
import { refOf } from '../links/find-link';
import { CLICK_COLUMNS, pagesAsCsv, RANKED_LINK_COLUMNS, statisticsAsCsv } from './csv';
import { linkScope, workspaceScope, type Scope, type StatisticsContext } from './scope';
import {
  listClicks,
  rankLinks,
  readLinkStatistics,
  readWorkspaceStatistics,
  type PageRequest,
} from './statistics';

type Format = 'json' | 'csv';
type Answer<Body> = { status: 200; body: Body } | undefined;

function answerStatistics<Body extends LinkStatistics | AccountStatistics>(
  body: Body,
  format: Format,
  response: Response,
): Answer<Body> {
  if (format === 'json') return { status: 200, body };
  response.attachment('statistics.csv').set('Cache-Control', 'no-store').end(statisticsAsCsv(body));
  return undefined;
}

async function sendCsv(
  response: Response,
  fileName: string,
  pages: AsyncGenerator<string>,
): Promise<undefined> {
  const first = await pages.next();
  response.attachment(fileName).set('Cache-Control', 'no-store').write(first.value);
  await pipeline(pages, response);
  return undefined;
}

async function answerClicks(
  context: StatisticsContext,
  scope: Scope,
  { format, bots, limit, cursor }: PageRequest & { format: Format; bots: 'true' | 'false' },
  response: Response,
): Promise<Answer<{ clicks: ClickView[]; next_cursor: string | null }>> {
  const withBots = bots === 'true';
  if (format === 'csv') {
    const pages = pagesAsCsv(CLICK_COLUMNS, cursor, (page) =>
      listClicks(context, scope, { ...page, withBots }),
    );
    return sendCsv(response, 'clicks.csv', pages);
  }
  const { items, nextCursor } = await listClicks(context, scope, { limit, cursor, withBots });
  return { status: 200, body: { clicks: items, next_cursor: nextCursor } };
}

export function serveStatistics(router: Router, context: StatisticsContext): void {
  route(router, operations.getLinkStatistics, async (call) => {
    const { caller, query, response } = call;
    const scope = await linkScope(context, caller, refOf(call), query);
    return answerStatistics(await readLinkStatistics(context, caller, scope), query.format, response);
  });

  route(router, operations.getAccountStatistics, async ({ caller, query, response }) => {
    const scope = await workspaceScope(context, caller, query);
    return answerStatistics(await readWorkspaceStatistics(context, scope), query.format, response);
  });

  route(router, operations.rankLinks, async ({ caller, query, response }) => {
    const scope = await workspaceScope(context, caller, query);
    if (query.format === 'csv') {
      const pages = pagesAsCsv(RANKED_LINK_COLUMNS, query.cursor, (page) => rankLinks(context, scope, page));
      return sendCsv(response, 'link-statistics.csv', pages);
    }
    const { items, nextCursor } = await rankLinks(context, scope, query);
    return { status: 200, body: { links: items, next_cursor: nextCursor } };
  });

  route(router, operations.listClicks, async ({ caller, query, response }) =>
    answerClicks(context, await workspaceScope(context, caller, query), query, response),
  );

  route(router, operations.listLinkClicks, async (call) => {
    const { caller, query, response } = call;
    return answerClicks(context, await linkScope(context, caller, refOf(call), query), query, response);
  });
}
