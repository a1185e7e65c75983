import { X } from 'lucide-react';
import type { ReactNode } from 'react';
import { useSearchParams } from 'wouter';
import { Button } from '../ui/button';
import { displayName, FILTER_LABELS } from './names';
import { valuesIn, withSelection } from './selection';
import { showSearch, useSelection } from './use-selection';

const LINK_FILTER_LABELS = { tag: 'Tag', domain: 'Domain' };

/** `filtersLinks` is false on a link's page, where `domain` in the address names that link and is no filter. */
export function FilterChips({ filtersLinks }: { filtersLinks: boolean }): ReactNode {
  const [search] = useSearchParams();
  const { range, filters } = useSelection();
  const linkFilters = filtersLinks ? Object.entries(LINK_FILTER_LABELS) : [];
  const chips = [
    ...linkFilters.flatMap(([name, label]) =>
      valuesIn(search, name).map((value) => ({ name, value, label, text: value })),
    ),
    ...filters.map(({ name, value }) => ({
      name,
      value,
      label: FILTER_LABELS[name],
      text: displayName(name, value),
    })),
  ];
  if (chips.length === 0) return null;

  function remove(name: string, value: string): void {
    showSearch(new URLSearchParams([...search].filter((pair) => pair[0] !== name || pair[1] !== value)));
  }

  function removeAll(): void {
    const cleared = withSelection(search, { range, filters: [] });
    for (const [name] of linkFilters) cleared.delete(name);
    showSearch(cleared);
  }

  return (
    <div className="line filter-chips" role="group" aria-label="Filters">
      {chips.map(({ name, value, label, text }) => (
        <Button
          key={`${name}=${value}`}
          once
          className="button chip"
          aria-label={`Remove the filter ${label}: ${text}`}
          onClick={() => remove(name, value)}
        >
          <span className="muted">{label}</span> <bdi className="clipped">{text}</bdi> <X />
        </Button>
      ))}
      {chips.length > 1 && (
        <Button look="quiet" onClick={removeAll}>
          Clear all
        </Button>
      )}
    </div>
  );
}
