import { ChevronDown, CircleDot, Globe, Tag } from 'lucide-react';
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react';
import { useSession } from '../api/session';
import { RemovableTag } from '../tags/tag-chip';
import { useTags } from '../tags/use-tags';
import { Combobox } from '../ui/combobox';
import { formatNumber } from '../ui/format';
import { Menu, MenuChoices } from '../ui/menu';
import { SearchBox } from '../ui/search-box';
import { STATUS_LABELS, type Filters } from './filters';

const TYPING_PAUSE_MS = 250;

interface FilterBarProps {
  filters: Filters;
  onChange: (changes: Partial<Filters>) => void;
}

export function FilterBar({ filters, onChange }: FilterBarProps): ReactNode {
  const { domains } = useSession().instance;
  return (
    <div className="filters" role="search">
      <LinkSearch filters={filters} onChange={onChange} />
      <TagFilter filters={filters} onChange={onChange} />
      {(domains.length > 1 || filters.domain) && (
        <FilterMenu
          label="Domain"
          icon={<Globe />}
          choices={[['', 'All domains'], ...domains.map((domain): [string, string] => [domain, domain])]}
          value={filters.domain}
          onValue={(domain) => onChange({ domain })}
        />
      )}
      <FilterMenu
        label="Status"
        icon={<CircleDot />}
        choices={Object.entries(STATUS_LABELS)}
        value={filters.status}
        onValue={(status) => onChange({ status: status as Filters['status'] })}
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

function TagFilter({ filters: { tags }, onChange }: FilterBarProps): ReactNode {
  const counts = new Map(useTags().data?.map(({ name, links }) => [name, links]));
  const [typed, setTyped] = useState('');
  const others = [...counts.keys()].filter((name) => !tags.includes(name));

  function add(tag?: string): void {
    if (!tag) return;
    setTyped('');
    onChange({ tags: [...tags, tag] });
  }

  return (
    <div className="search tag-filter">
      <Tag />
      <Combobox
        aria-label="Filter by tag"
        placeholder="Tag"
        value={typed}
        onValue={setTyped}
        suggestions={others}
        onPick={add}
        noteOf={(name) => formatNumber(counts.get(name) ?? 0)}
        onKeyDown={({ key }) => {
          const text = typed.trim().toLowerCase();
          if (key !== 'Enter' || text === '') return;
          add(
            others.find((name) => name.toLowerCase() === text) ??
              others.find((name) => name.toLowerCase().includes(text)),
          );
        }}
      />
    </div>
  );
}

interface FilterMenuProps {
  label: string;
  icon: ReactNode;
  choices: [string, string][];
  value: string;
  onValue: (value: string) => void;
}

function FilterMenu({ label, icon, ...menu }: FilterMenuProps): ReactNode {
  const chosen = menu.value && (new Map(menu.choices).get(menu.value) ?? menu.value);
  const children = (
    <>
      {icon} <span className="clipped">{chosen || label}</span> <ChevronDown />
    </>
  );
  return (
    <Menu
      button={{
        children,
        'aria-label': chosen ? `${label}: ${chosen}` : label,
        className: `button filter${chosen ? ' is-set' : ''}`,
      }}
    >
      <MenuChoices {...menu} />
    </Menu>
  );
}
