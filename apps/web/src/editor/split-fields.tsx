import { Plus, Trash2 } from 'lucide-react';
import type { ReactNode } from 'react';
import { Button } from '../ui/button';
import { TextField, urlInput } from '../ui/fields';
import { Fold } from '../ui/fold';
import { countOf } from '../ui/format';
import type { DraftProps } from './draft';

const MAX_TARGETS = 10;

export function SplitFields({ draft: { split, longUrl }, onChange }: DraftProps): ReactNode {
  const totalWeight = split.reduce((sum, { weight }) => sum + Number(weight), 0);

  function add(): void {
    const existing = split.length > 0 ? split : [{ long_url: longUrl, weight: '1' }];
    onChange({ split: [...existing, { long_url: '', weight: '1' }] });
  }

  return (
    <Fold title="Split" note={split.length > 0 && countOf(split.length, 'destination')}>
      <p className="muted small">
        Share the visits that no rule took between these destinations, by weight, instead of sending them to
        the main one. Clicks are counted for each.
      </p>
      {split.map((target, index) => (
        <div key={index} role="group" aria-label={`Split ${index + 1}`} className="split-target">
          <TextField
            {...urlInput}
            label={`Destination ${index + 1}`}
            name={`split.${index}.long_url`}
            required
            value={target.long_url}
            onValue={(long_url) => onChange({ split: split.with(index, { ...target, long_url }) })}
          />
          <TextField
            label={`Weight (${Math.round((100 * Number(target.weight)) / (totalWeight || 1))}%)`}
            name={`split.${index}.weight`}
            type="number"
            step="any"
            min={0}
            required
            value={target.weight}
            onValue={(weight) => onChange({ split: split.with(index, { ...target, weight }) })}
          />
          <Button
            look="quiet"
            aria-label="Remove"
            onClick={() => onChange({ split: split.toSpliced(index, 1) })}
          >
            <Trash2 />
          </Button>
        </div>
      ))}
      <div>
        <Button disabled={split.length >= MAX_TARGETS} onClick={add}>
          <Plus /> Add a destination
        </Button>
      </div>
    </Fold>
  );
}
