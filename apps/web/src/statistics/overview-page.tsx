import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { api } from '../api/client';
import { DomainFilter } from '../links/domain-filter';
import { TagFilter } from '../tags/tag-filter';
import { Page } from '../ui/page';
import { useWorkspace } from '../workspaces/current-workspace';
import { Breakdowns } from './breakdowns';
import { LinksTable } from './links-table';
import { RecentClicks } from './recent-clicks';
import { valuesIn } from './selection';
import { StatisticsPanel } from './statistics-panel';
import { showSearch } from './use-selection';

export default function OverviewPage(): ReactNode {
  const [search] = useSearchParams();
  const links = {
    workspace: useWorkspace().id,
    tag: valuesIn(search, 'tag'),
    domain: search.get('domain') ?? '',
  };

  function filterLinks(name: 'tag' | 'domain', values: string[]): void {
    const changed = new URLSearchParams(search);
    changed.delete(name);
    for (const value of values.filter(Boolean)) changed.append(name, value);
    showSearch(changed);
  }

  const linkFilters = (
    <div className="filters">
      <TagFilter tags={links.tag} onTags={(tags) => filterLinks('tag', tags)} />
      <DomainFilter domain={links.domain} onDomain={(domain) => filterLinks('domain', [domain])} />
    </div>
  );

  return (
    <Page
      title="Overview"
      lead="Clicks on all links of this workspace. Press a country, a referrer or any other row to filter by it."
    >
      <StatisticsPanel
        linkFilters={linkFilters}
        source={{
          key: ['getAccountStatistics', links],
          read: (query, signal) => api.getAccountStatistics({ ...links, ...query }, { signal }),
          readCsv: (query) => api.request('getAccountStatistics', { ...links, ...query, format: 'csv' }),
        }}
      >
        {(answer) => (
          <>
            {answer.clicks > 0 && (
              <>
                <LinksTable
                  total={answer.clicks}
                  source={{
                    key: ['rankLinks', links],
                    read: (query, signal) => api.rankLinks({ ...links, ...query }, { signal }),
                    readCsv: (query) => api.request('rankLinks', { ...links, ...query, format: 'csv' }),
                  }}
                />
                <Breakdowns answer={answer} />
              </>
            )}
            {answer.clicks + answer.bots > 0 && (
              <RecentClicks
                namesLinks
                sourceFor={(bots) => ({
                  key: ['listClicks', links, bots],
                  read: (query, signal) => api.listClicks({ ...links, bots, ...query }, { signal }),
                  readCsv: (query) => api.request('listClicks', { ...links, bots, ...query, format: 'csv' }),
                })}
              />
            )}
          </>
        )}
      </StatisticsPanel>
    </Page>
  );
}
