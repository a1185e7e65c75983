import { Tag } from 'lucide-react';
import { useState, type ReactNode } from 'react';
import { Combobox } from '../ui/combobox';
import { formatNumber } from '../ui/format';
import { useTags } from './use-tags';

interface TagFilterProps {
  tags: string[];
  onTags: (tags: string[]) => void;
}

export function TagFilter({ tags, onTags }: TagFilterProps): ReactNode {
  const counts = new Map(useTags().data?.map(({ name, links }) => [name, links]));
  const [typed, setTyped] = useState('');
  const others = [...counts.keys()].filter((name) => !tags.includes(name));

  function add(tag?: string): void {
    if (!tag) return;
    setTyped('');
    onTags([...tags, tag]);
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
