import {
  operations,
  type AccountStatistics,
  type AnalyticsService,
  type LinkStatistics,
} from '@shorthop/contracts';
import { route } from '@shorthop/http';
import type { Domains, LinkStore } from '@shorthop/links';
import type { Response, Router } from 'express';
import type { LinkFinder } from '../links/link-finder';
import { statisticsAsCsv } from './csv';

export interface StatisticsParts {
  analytics: AnalyticsService;
  store: LinkStore;
  finder: LinkFinder;
  domains: Domains;
}

function answer<Body extends LinkStatistics | AccountStatistics>(
  body: Body,
  format: 'json' | 'csv',
  response: Response,
): { status: 200; body: Body } | undefined {
  if (format === 'json') return { status: 200, body };
  response.attachment('statistics.csv').set('Cache-Control', 'no-store').end(statisticsAsCsv(body));
  return undefined;
}

export function serveStatistics(
  router: Router,
  { analytics, store, finder, domains }: StatisticsParts,
): void {
  route(router, operations.getLinkStatistics, async (call) => {
    const { from, to, interval, tz, format } = call.query;
    const link = await finder.toRead(call);
    const statistics = await analytics.linkStatistics({ linkId: link.id, range: { from, to, interval, tz } });
    return answer(statistics, format, call.response);
  });

  route(
    router,
    operations.getAccountStatistics,
    async ({ caller, query: { format, ...range }, response }) => {
      const { topLinks, ...statistics } = await analytics.ownerStatistics({ ownerId: caller.id, range });
      const links = await store.get(topLinks.map(({ linkId }) => linkId));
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
