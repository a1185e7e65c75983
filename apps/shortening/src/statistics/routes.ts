import {
  authorize,
  operations,
  type AccountStatistics,
  type AnalyticsService,
  type LinkStatistics,
} from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Response, Router } from 'express';
import type { LinkContext } from '../links/context';
import { findLink, refOf } from '../links/find-link';
import { statisticsAsCsv } from './csv';

function answer<Body extends LinkStatistics | AccountStatistics>(
  body: Body,
  format: 'json' | 'csv',
  response: Response,
): { status: 200; body: Body } | undefined {
  if (format === 'json') return { status: 200, body };
  response.attachment('statistics.csv').set('Cache-Control', 'no-store').end(statisticsAsCsv(body));
  return undefined;
}

export function serveStatistics(router: Router, context: LinkContext, analytics: AnalyticsService): void {
  const { store, domains } = context;
  route(router, operations.getLinkStatistics, async (call) => {
    const { from, to, interval, tz, format } = call.query;
    const link = await findLink(context, call.caller, 'read', refOf(call));
    const statistics = await analytics.linkStatistics({ linkId: link.id, range: { from, to, interval, tz } });
    return answer(statistics, format, call.response);
  });

  route(
    router,
    operations.getAccountStatistics,
    async ({ caller, query: { format, ...range }, response }) => {
      authorize(caller, 'list', caller.id);
      const { topLinks, ...statistics } = await analytics.ownerStatistics({ ownerId: caller.id, range });
      const links = await store.summaries(topLinks.map(({ linkId }) => linkId));
      const top_links = topLinks.flatMap(({ clicks }, index) => {
        const link = links[index];
        if (!link) return [];
        const { code, title, longUrl: long_url } = link;
        return {
          code,
          domain: domains.hostOf(link.domain),
          short_url: domains.shortUrl(link),
          long_url,
          title,
          clicks,
        };
      });
      return answer({ ...statistics, top_links }, format, response);
    },
  );
}
