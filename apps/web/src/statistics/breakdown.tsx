import type { FilterName } from '@shorthop/contracts';
import { useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { formatNumber } from '../ui/format';
import { NameIcon } from './name-icon';
import { displayName } from './names';
import type { Row } from './referrers';
import { formatShare } from './shares';
import { useSelection } from './use-selection';

/** In these lists `other` stands for the names that did not fit, so no click has it. */
const CUT_OFF_LISTS: FilterName[] = ['country', 'city', 'referrer'];

interface BreakdownProps {
  total: number;
  rows: Row[];
  rowsAtFirst?: number;
  /** Makes each row a button that filters by its name. */
  filter?: FilterName;
  /** For a list that is no filter. */
  labelOf?: (name: string) => string;
}

export function Breakdown({
  total,
  rows,
  rowsAtFirst = 5,
  filter,
  labelOf = String,
}: BreakdownProps): ReactNode {
  const { hasFilter, toggleFilter } = useSelection();
  const [showsAll, setShowsAll] = useState(false);
  const highest = Math.max(1, ...rows.map(({ clicks }) => clicks));

  function rowOf({ name, clicks }: Row): ReactNode {
    const label = filter ? displayName(filter, name) : labelOf(name);
    const cells = (
      <>
        <svg className="bar" aria-hidden>
          <rect width={`${(100 * clicks) / highest}%`} height="100%" rx={6} />
        </svg>
        <span className="named" title={label}>
          {filter && <NameIcon filter={filter} name={name} />} <bdi className="clipped">{label}</bdi>
        </span>{' '}
        <strong>{formatNumber(clicks)}</strong> <small className="muted">{formatShare(clicks, total)}</small>
      </>
    );
    if (!filter || (name === 'other' && CUT_OFF_LISTS.includes(filter))) return <div>{cells}</div>;
    const chosen = { name: filter, value: name };
    return (
      <Button once className="row" aria-pressed={hasFilter(chosen)} onClick={() => toggleFilter(chosen)}>
        {cells}
      </Button>
    );
  }

  return (
    <>
      <ul className="breakdown">
        {(showsAll ? rows : rows.slice(0, rowsAtFirst)).map((row) => (
          <li key={row.name}>{rowOf(row)}</li>
        ))}
      </ul>
      {rows.length > rowsAtFirst && (
        <Button look="quiet" aria-expanded={showsAll} onClick={() => setShowsAll(!showsAll)}>
          {showsAll ? 'Show fewer' : `Show all ${rows.length}`}
        </Button>
      )}
    </>
  );
}
