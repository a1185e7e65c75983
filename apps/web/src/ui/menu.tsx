import { Menu as Base } from '@base-ui/react/menu';
import { Check, type LucideIcon } from 'lucide-react';
import type { ComponentProps, ReactNode } from 'react';
import { Button } from './button';
import { ignoreRepeatClick } from './repeat-click';
import { toastError } from './toasts';

interface MenuProps {
  button: ComponentProps<typeof Button>;
  align?: 'start' | 'end';
  children: ReactNode;
}

export function Menu({ button, align = 'end', children }: MenuProps): ReactNode {
  return (
    <Base.Root modal={false}>
      <Base.Trigger render={<Button {...button} />} />
      <Base.Portal>
        <Base.Positioner className="positioner" align={align} sideOffset={4}>
          <Base.Popup className="popup">{children}</Base.Popup>
        </Base.Positioner>
      </Base.Portal>
    </Base.Root>
  );
}

interface MenuItemProps {
  icon: LucideIcon;
  isDangerous?: boolean;
  /** If it gives a promise that fails, a toast says why. */
  action: () => unknown;
  children: ReactNode;
}

export function MenuItem({ icon: Icon, isDangerous, action, children }: MenuItemProps): ReactNode {
  return (
    <Base.Item
      className={isDangerous ? 'option danger' : 'option'}
      onClick={(event) => {
        ignoreRepeatClick(event);
        Promise.resolve(action()).catch(toastError);
      }}
    >
      <Icon /> {children}
    </Base.Item>
  );
}

export function MenuSeparator(): ReactNode {
  return <Base.Separator className="separator" />;
}

interface MenuChoicesProps {
  /** Labels by value. */
  choices: [string, string][];
  value: string;
  onValue: (value: string) => void;
}

export function MenuChoices({ choices, value, onValue }: MenuChoicesProps): ReactNode {
  return (
    <Base.RadioGroup value={value} onValueChange={(chosen: string) => onValue(chosen)}>
      {choices.map(([choice, label]) => (
        <Base.RadioItem key={choice} value={choice} className="option" closeOnClick>
          <span className="clipped">{label}</span>
          <Base.RadioItemIndicator className="end">
            <Check />
          </Base.RadioItemIndicator>
        </Base.RadioItem>
      ))}
    </Base.RadioGroup>
  );
}
