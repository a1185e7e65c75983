import { useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { formatNumber } from '../ui/format';
import { Card } from '../ui/page';

const ROWS_AT_FIRST = 5;
const percentages = new Intl.NumberFormat(undefined, { style: 'percent' });

interface BreakdownProps {
  title: string;
  total: number;
  rows: { name: string; clicks: number }[];
  labelOf: (name: string) => ReactNode;
  /** Shown under the rows. */
  children?: ReactNode;
}

export function Breakdown({ title, total, rows, labelOf, children }: BreakdownProps): ReactNode {
  const [showsAll, setShowsAll] = useState(false);
  const highest = Math.max(1, ...rows.map(({ clicks }) => clicks));
  return (
    <Card title={title}>
      <ul className="breakdown">
        {(showsAll ? rows : rows.slice(0, ROWS_AT_FIRST)).map(({ name, clicks }) => (
          <li key={name}>
            <svg aria-hidden>
              <rect width={`${(100 * clicks) / highest}%`} height="100%" rx={6} />
            </svg>
            <span className="clipped" title={name}>
              {labelOf(name)}
            </span>{' '}
            <strong>{formatNumber(clicks)}</strong>{' '}
            <small className="muted">{percentages.format(clicks / total)}</small>
          </li>
        ))}
      </ul>
      {rows.length > ROWS_AT_FIRST && (
        <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${rows.length}`}
        </Button>
      )}
      {children}
    </Card>
  );
}
