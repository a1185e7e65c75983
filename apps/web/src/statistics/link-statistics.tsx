import type { LinkStatistics as Answer } from '@shorthop/contracts';
import type { ReactNode } from 'react';
import { linkOptions, linkPath, type LinkAddress } from '../api/link-address';
import { withoutScheme } from '../ui/format';
import { Breakdown } from './breakdown';
import { StatisticsPanel } from './statistics-panel';
import { useStatistics } from './use-statistics';

const destinationName = (name: string): string =>
  name === 'default' ? 'Main destination' : withoutScheme(name);

export function LinkStatistics({ address }: { address: LinkAddress }): ReactNode {
  const view = useStatistics<Answer>({ path: linkPath(address, '/stats'), ...linkOptions(address) });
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
