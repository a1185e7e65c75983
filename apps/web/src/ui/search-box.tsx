import { Search } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { useShortcut } from './use-shortcut';

interface SearchBoxProps {
  label: string;
  value: string;
  onValue: (value: string) => void;
}

export function SearchBox({ label, value, onValue }: SearchBoxProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  useShortcut('/', () => input.current?.select());
  return (
    <div className="search">
      <Search />
      <input
        ref={input}
        type="search"
        aria-label={label}
        aria-keyshortcuts="/"
        placeholder={label}
        maxLength={200}
        value={value}
        onChange={({ target }) => onValue(target.value)}
      />
      {value === '' && <kbd aria-hidden>/</kbd>}
    </div>
  );
}
