import { Plus, Split, Trash2 } from 'lucide-react';
import type { ClipboardEvent, ReactNode } from 'react';
import { Button } from '../ui/button';
import { TextField, urlInput } from '../ui/fields';
import { readAddressList } from './address-list';
import type { Draft, DraftProps } from './draft';

const MAX_DESTINATIONS = 10;

interface DestinationFieldsProps extends DraftProps {
  onPasteMany?: (text: string) => void;
}

/** One destination, or the several of a split. */
export function DestinationFields({
  draft: { destinations },
  onChange,
  onPasteMany,
}: DestinationFieldsProps): ReactNode {
  const isSplit = destinations.length > 1;
  const totalWeight = destinations.reduce((sum, { weight }) => sum + Number(weight), 0) || 1;
  const set = (next: Draft['destinations']): void => onChange({ destinations: next });

  function paste(event: ClipboardEvent): void {
    const text = event.clipboardData.getData('text');
    if (!onPasteMany || isSplit || readAddressList(text).length < 2) return;
    event.preventDefault();
    onPasteMany(text);
  }

  return (
    <div className="destinations">
      {destinations.map((destination, index) => (
        <div key={index} className={isSplit ? 'split-target' : undefined}>
          <TextField
            {...urlInput}
            label={isSplit ? `Destination ${index + 1}` : 'Destination'}
            name={index === 0 ? 'long_url' : `split.${index}.long_url`}
            placeholder="https://example.com/spring-sale"
            required
            autoFocus={index === 0 || destination.url === ''}
            data-autofocus
            value={destination.url}
            onValue={(url) => set(destinations.with(index, { ...destination, url }))}
            onPaste={paste}
          />
          {isSplit && (
            <>
              <TextField
                ref={(input) =>
                  input?.setCustomValidity(
                    Number(destination.weight) > 0 ? '' : 'Give it a weight above 0, or remove it.',
                  )
                }
                label={`Weight (${Math.round((100 * Number(destination.weight)) / totalWeight)}%)`}
                name={`split.${index}.weight`}
                type="number"
                step="any"
                max={1_000_000}
                value={destination.weight}
                onValue={(weight) => set(destinations.with(index, { ...destination, weight }))}
              />
              <Button
                once
                look="quiet"
                iconOnly
                aria-label={`Remove destination ${index + 1}`}
                onClick={() => set(destinations.toSpliced(index, 1))}
              >
                <Trash2 />
              </Button>
            </>
          )}
        </div>
      ))}
      {destinations.length < MAX_DESTINATIONS && (
        <Button
          look="quiet"
          onClick={() => set([...destinations, { url: '', weight: destinations.at(-1)?.weight ?? '1' }])}
        >
          {isSplit ? <Plus /> : <Split />} {isSplit ? 'Add a destination' : 'Split visits'}
        </Button>
      )}
    </div>
  );
}
