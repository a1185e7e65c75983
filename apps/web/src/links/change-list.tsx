import type { ReactNode } from 'react';
import { Facts } from '../ui/facts';
import type { Difference } from './differences';

export function ChangeList({ differences }: { differences: Difference[] }): ReactNode {
  if (differences.length === 0) return null;
  return (
    <Facts
      facts={differences.map(({ label, from, to }) => [
        label,
        <>
          {from !== undefined && <del>{from}</del>} {to}
        </>,
      ])}
    />
  );
}
