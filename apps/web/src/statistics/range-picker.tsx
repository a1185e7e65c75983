import { useState, type ReactNode } from 'react';
import { TextField } from '../ui/fields';
import { PRESET_DAYS, presetRange, type Preset, type Range } from './ranges';

interface RangePickerProps {
  choice: Preset | Range;
  choose: (choice: Preset | Range) => void;
}

export function RangePicker({ choice, choose }: RangePickerProps): ReactNode {
  const isCustom = typeof choice !== 'string';
  return (
    <div className="range-picker">
      <div className="segments" role="group" aria-label="Range">
        {(Object.keys(PRESET_DAYS) as Preset[]).map((preset) => (
          <button key={preset} type="button" aria-pressed={choice === preset} onClick={() => choose(preset)}>
            {preset}
          </button>
        ))}
        <button
          type="button"
          aria-pressed={isCustom}
          onClick={() => choose(isCustom ? choice : presetRange(choice, new Date()))}
        >
          Custom
        </button>
      </div>
      {isCustom && <CustomRange initial={choice} choose={choose} />}
    </div>
  );
}

function CustomRange({ initial, choose }: { initial: Range; choose: (range: Range) => void }): ReactNode {
  const [typed, setTyped] = useState(initial);
  const isBackwards = typed.last !== '' && typed.first > typed.last;

  function change(range: Range): void {
    setTyped(range);
    // A date passes through the years 2, 20 and 203 on its way to 2031.
    const isWhole = [range.first, range.last].every((day) => /^2\d{3}-/.test(day));
    if (isWhole && range.first <= range.last) choose(range);
  }

  return (
    <div className="custom-range">
      <TextField
        label="From"
        type="date"
        value={typed.first}
        onValue={(first) => change({ ...typed, first })}
      />
      <TextField
        label="Through"
        type="date"
        aria-invalid={isBackwards}
        hint={isBackwards && 'This is before the first day.'}
        value={typed.last}
        onValue={(last) => change({ ...typed, last })}
      />
    </div>
  );
}
