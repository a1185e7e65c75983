import { useQuery } from '@tanstack/react-query';
import { useState, type ReactNode } from 'react';
import { countOf } from '../ui/format';
import { displayName } from './names';
import type { Row } from './referrers';
import { useSelection } from './use-selection';

const SHADES = 5;

/** Repeats the list of countries beside it, which is what a keyboard or a screen reader uses. */
export function WorldMap({ countries }: { countries: Row[] }): ReactNode {
  const { toggleFilter } = useSelection();
  const [pointed, setPointed] = useState<string>();
  const { data: map, isError } = useQuery({
    queryKey: ['country shapes'],
    async queryFn() {
      const { viewBox, shapes } = await import('./country-shapes');
      return { viewBox, shapes };
    },
    staleTime: Infinity,
    gcTime: Infinity,
  });
  const clicksIn = new Map(countries.map(({ name, clicks }) => [name, clicks]));
  const highest = Math.max(
    1,
    ...countries.filter(({ name }) => name.length === 2).map(({ clicks }) => clicks),
  );

  /** By the square root, or one large country would leave all the others in the palest shade. */
  const shadeOf = (clicks = 0): number => Math.ceil(SHADES * Math.sqrt(clicks / highest));

  return (
    <div className="world-map">
      {map && (
        <svg
          role="img"
          aria-label="Map of clicks by country"
          viewBox={map.viewBox}
          onPointerLeave={() => setPointed(undefined)}
        >
          {map.shapes.map(({ code, path }, index) => (
            <path
              key={index}
              d={path}
              className={`shade-${shadeOf(clicksIn.get(code))}`}
              data-country={code}
              onPointerEnter={() => setPointed(code)}
              onClick={clicksIn.has(code) ? () => toggleFilter({ name: 'country', value: code }) : undefined}
            />
          ))}
        </svg>
      )}
      <p className="muted" aria-hidden>
        {isError && 'The map did not load.'}
        {pointed && `${displayName('country', pointed)}: ${countOf(clicksIn.get(pointed) ?? 0, 'click')}`}
      </p>
    </div>
  );
}
