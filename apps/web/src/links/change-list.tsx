import type { ReactNode } from 'react';
import type { Difference } from './differences';

export function ChangeList({ differences }: { differences: Difference[] }): ReactNode {
  if (differences.length === 0) return null;
  return (
    <dl className="facts">
      {differences.map(({ label, from, to }) => (
        <div key={label}>
          <dt>{label}</dt>
          <dd>
            {from !== undefined && (
              <p>
                <del>{from}</del>
              </p>
            )}
            {to}
          </dd>
        </div>
      ))}
    </dl>
  );
}
