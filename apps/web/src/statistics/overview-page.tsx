import type { AccountStatistics } from '@shorthop/client';
import type { ReactNode } from 'react';
import { Link } from 'wouter';
import { api } from '../api/client';
import { useLinkPage } from '../links/use-link-page';
import { Page } from '../ui/page';
import { Breakdown } from './breakdown';
import { StatisticsPanel } from './statistics-panel';
import { useStatistics } from './use-statistics';

export default function OverviewPage(): ReactNode {
  const view = useStatistics({
    key: ['getAccountStatistics'],
    read: (range, signal) => api.getAccountStatistics(range, { signal }),
    readCsv: (range) => api.request('getAccountStatistics', { ...range, format: 'csv' }),
  });
  return (
    <Page title="Overview" lead="Clicks on all of your links.">
      <StatisticsPanel view={view}>{(answer) => <TopLinks {...answer} />}</StatisticsPanel>
    </Page>
  );
}

function TopLinks({ clicks: total, top_links }: AccountStatistics): ReactNode {
  const pageOf = useLinkPage();
  const rows = top_links.map(({ short_url, clicks }) => ({ name: short_url, clicks }));

  function labelOf(shortUrl: string): ReactNode {
    const link = top_links.find(({ short_url }) => short_url === shortUrl);
    return link && <Link href={pageOf(link)}>{link.title ?? `/${link.code}`}</Link>;
  }

  return <Breakdown title="Top links" total={total} rows={rows} labelOf={labelOf} />;
}
