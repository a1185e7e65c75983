import type { ReactNode } from 'react';
import { api } from '../api/client';
import type { LinkAddress } from '../api/link-address';
import { withoutScheme } from '../ui/format';
import { Breakdown } from './breakdown';
import { StatisticsPanel } from './statistics-panel';
import { useStatistics } from './use-statistics';

const destinationName = (name: string): string =>
  name === 'default' ? 'Main destination' : withoutScheme(name);

export function LinkStatistics({ address }: { address: LinkAddress }): ReactNode {
  const { code, domain, token } = address;
  const view = useStatistics({
    key: ['getLinkStatistics', code, domain, token],
    read: (range, signal) => api.getLinkStatistics({ code, domain, ...range }, { token, signal }),
    readCsv: (range) =>
      api.request('getLinkStatistics', { code, domain, ...range, format: 'csv' }, { token }),
  });
  return (
    <StatisticsPanel view={view}>
      {({ clicks, destinations }) =>
        destinations.some(({ name }) => name !== 'default') && (
          <Breakdown title="Destinations" total={clicks} rows={destinations} labelOf={destinationName} />
        )
      }
    </StatisticsPanel>
  );
}
