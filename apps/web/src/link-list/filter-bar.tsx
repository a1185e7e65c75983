import { ArrowDownWideNarrow, CircleDot } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { DomainFilter } from '../links/domain-filter';
import { RemovableTag } from '../tags/tag-chip';
import { TagFilter } from '../tags/tag-filter';
import { FilterMenu } from '../ui/filter-menu';
import { SearchBox } from '../ui/search-box';
import { STATUS_LABELS, type Filters } from './filters';

const TYPING_PAUSE_MS = 250;

interface FilterBarProps {
  filters: Filters;
  onChange: (changes: Partial<Filters>) => void;
}

export function FilterBar({ filters, onChange }: FilterBarProps): ReactNode {
  return (
    <div className="filters" role="search">
      <LinkSearch filters={filters} onChange={onChange} />
      <TagFilter tags={filters.tags} onTags={(tags) => onChange({ tags })} />
      <DomainFilter domain={filters.domain} onDomain={(domain) => onChange({ domain })} />
      <FilterMenu
        label="Status"
        icon={<CircleDot />}
        choices={Object.entries(STATUS_LABELS)}
        value={filters.status}
        onValue={(status) => onChange({ status: status as Filters['status'] })}
      />
      <FilterMenu
        label="Sort"
        icon={<ArrowDownWideNarrow />}
        choices={[
          ['', 'Newest first'],
          ['clicks', 'Most clicks'],
        ]}
        value={filters.sort ?? ''}
        onValue={(sort) => onChange({ sort: sort === 'clicks' ? sort : undefined })}
      />
      {filters.tags.length > 0 && (
        <div className="line chosen-tags">
          <small className="muted">Tagged</small>
          {filters.tags.map((tag) => (
            <RemovableTag
              key={tag}
              name={tag}
              onRemove={() => onChange({ tags: filters.tags.filter((other) => other !== tag) })}
            />
          ))}
        </div>
      )}
    </div>
  );
}

/** The address follows the box after a pause, and the box follows the address, as on Back. */
function LinkSearch({ filters: { q }, onChange }: FilterBarProps): ReactNode {
  const [typed, setTyped] = useState<string | null>(null);
  const search = useEffectEvent((text: string) => {
    onChange({ q: text });
    setTyped(null);
  });
  useEffect(() => {
    if (typed === null) return;
    const timer = setTimeout(() => search(typed), TYPING_PAUSE_MS);
    return () => clearTimeout(timer);
  }, [typed]);
  return <SearchBox label="Search links" value={typed ?? q} onValue={setTyped} />;
}
