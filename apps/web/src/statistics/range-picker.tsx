import type { ReactNode } from 'react';
import { TextField } from '../ui/fields';
import { PRESETS, rangeOf, rangeProblem, type Preset, type Range } from './ranges';

interface RangePickerProps {
  choice: Preset | Range;
  choose: (choice: Preset | Range) => void;
}

export function RangePicker({ choice, choose }: RangePickerProps): ReactNode {
  const isCustom = typeof choice !== 'string';
  return (
    <div className="range-picker">
      <div className="segments" role="group" aria-label="Range">
        {(Object.keys(PRESETS) as Preset[]).map((preset) => (
          <button key={preset} type="button" aria-pressed={choice === preset} onClick={() => choose(preset)}>
            {PRESETS[preset].label}
          </button>
        ))}
        <button type="button" aria-pressed={isCustom} onClick={() => choose(rangeOf(choice, new Date()))}>
          Custom
        </button>
      </div>
      {isCustom && <CustomRange range={choice} choose={choose} />}
    </div>
  );
}

function CustomRange({ range, choose }: { range: Range; choose: (range: Range) => void }): ReactNode {
  const problem = rangeProblem(range);
  return (
    <div className="custom-range">
      <TextField
        label="From"
        type="date"
        value={range.first}
        onValue={(first) => choose({ ...range, first })}
      />
      <TextField
        label="Through"
        type="date"
        value={range.last}
        onValue={(last) => choose({ ...range, last })}
      />
      <p role="status" className="muted small">
        {problem}
      </p>
    </div>
  );
}
