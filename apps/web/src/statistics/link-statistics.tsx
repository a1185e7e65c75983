import type { Link } from '@shorthop/client';
import type { ReactNode } from 'react';
import { api } from '../api/client';
import { countOf, withoutScheme } from '../ui/format';
import { Notice } from '../ui/notice';
import { Card } from '../ui/page';
import { Breakdown } from './breakdown';
import { Breakdowns } from './breakdowns';
import { RecentClicks } from './recent-clicks';
import { StatisticsPanel } from './statistics-panel';

const destinationName = (name: string): string =>
  name === 'default' ? 'Main destination' : withoutScheme(name);

/** A management token gets no single clicks, so that an anonymous link cannot be used to locate someone. */
export function LinkStatistics({ link }: { link: Link & { token?: string } }): ReactNode {
  const { code, domain, token, imported_clicks } = link;
  const importNote = imported_clicks > 0 && (
    <Notice tone="info">
      <p>
        This link was imported with {countOf(imported_clicks, 'click')}. “All clicks” includes that total, but
        it came without dates or details, so the chart and the lists do not.
      </p>
    </Notice>
  );
  return (
    <StatisticsPanel
      note={importNote}
      source={{
        key: ['getLinkStatistics', code, domain, token],
        read: (query, signal) => api.getLinkStatistics({ code, domain, ...query }, { token, signal }),
        readCsv: (query) =>
          api.request('getLinkStatistics', { code, domain, ...query, format: 'csv' }, { token }),
      }}
    >
      {(answer) => (
        <>
          {answer.clicks > 0 && (
            <Breakdowns answer={answer}>
              {answer.destinations.some(({ name }) => name !== 'default') && (
                <Card title="Destinations">
                  <Breakdown total={answer.clicks} rows={answer.destinations} labelOf={destinationName} />
                </Card>
              )}
            </Breakdowns>
          )}
          {!token && answer.clicks + answer.bots > 0 && (
            <RecentClicks
              sourceFor={(bots) => ({
                key: ['listLinkClicks', code, domain, bots],
                read: (query, signal) => api.listLinkClicks({ code, domain, bots, ...query }, { signal }),
                readCsv: (query) =>
                  api.request('listLinkClicks', { code, domain, bots, ...query, format: 'csv' }),
              })}
            />
          )}
        </>
      )}
    </StatisticsPanel>
  );
}
