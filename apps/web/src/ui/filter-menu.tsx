import { ChevronDown } from 'lucide-react';
import type { ReactNode } from 'react';
import { Menu, MenuChoices } from './menu';

interface FilterMenuProps {
  label: string;
  icon: ReactNode;
  choices: [string, string][];
  value: string;
  onValue: (value: string) => void;
}

export function FilterMenu({ label, icon, ...menu }: FilterMenuProps): ReactNode {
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
