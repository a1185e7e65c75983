import { Autocomplete } from '@base-ui/react/autocomplete';
import { useState, type ComponentProps, type ReactNode } from 'react';

const MAX_SHOWN = 50;

interface ComboboxProps extends Omit<ComponentProps<'input'>, 'value' | 'onChange' | 'onKeyDown'> {
  value: string;
  onValue: (typed: string) => void;
  suggestions: string[];
  /** Without it, a picked suggestion replaces the text. */
  onPick?: (suggestion: string) => void;
  /** Shown at the end of a suggestion's row, such as a count. */
  noteOf?: (suggestion: string) => ReactNode;
  /** Does not hear an Enter that picks a suggestion. */
  onKeyDown?: ComponentProps<'input'>['onKeyDown'];
}

/** A text box that takes any text, and offers the suggestions that contain it. */
export function Combobox(props: ComboboxProps): ReactNode {
  const { value, onValue, suggestions, onPick = onValue, noteOf, onKeyDown, ...input } = props;
  const { contains, startsWith } = Autocomplete.useFilter();
  const [wantsList, setWantsList] = useState(false);
  const typed = value.trim();
  const rank = (suggestion: string): number => (startsWith(suggestion, typed) ? 0 : 1);
  const shown = suggestions
    .filter((suggestion) => contains(suggestion, typed))
    .sort((one, other) => rank(one) - rank(other))
    .slice(0, MAX_SHOWN);
  return (
    <Autocomplete.Root
      items={shown}
      filter={null}
      value={value}
      open={wantsList && shown.length > 0}
      onOpenChange={setWantsList}
      openOnInputClick
      onValueChange={(text, { reason, allowPropagation }) => {
        if (reason === 'item-press') onPick(text);
        else if (reason === 'input-change') onValue(text);
        // With the list closed, Escape would clear the text. It is for the dialog around the field instead.
        else if (reason === 'escape-key') allowPropagation();
      }}
    >
      <Autocomplete.Input
        autoCapitalize="none"
        {...input}
        onBlur={(event) => {
          if (shown.length === 0) setWantsList(false);
          input.onBlur?.(event);
        }}
        onKeyDown={(event) => {
          const picks = event.key === 'Enter' && event.currentTarget.hasAttribute('aria-activedescendant');
          if (!picks) onKeyDown?.(event);
        }}
      />
      <Autocomplete.Portal>
        <Autocomplete.Positioner className="positioner" align="start" sideOffset={8}>
          <Autocomplete.Popup className="popup suggestions">
            <Autocomplete.List aria-label="Suggestions">
              {(suggestion: string) => (
                <Autocomplete.Item key={suggestion} value={suggestion} className="option">
                  <span className="clipped">{suggestion}</span>
                  {noteOf && <small className="end">{noteOf(suggestion)}</small>}
                </Autocomplete.Item>
              )}
            </Autocomplete.List>
          </Autocomplete.Popup>
        </Autocomplete.Positioner>
      </Autocomplete.Portal>
    </Autocomplete.Root>
  );
}
