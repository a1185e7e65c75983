import { useEffect, useRef, type ReactNode } from 'react';
import { ChangeList } from '../links/change-list';
import type { Difference } from '../links/differences';
import { Choice } from '../ui/fields';
import { Notice } from '../ui/notice';
import type { Draft } from './draft';
import type { Conflict } from './rebase';

export interface Missed {
  differences: Difference[];
  conflicts: Conflict[];
}

interface MissedChangesProps {
  missed?: Missed;
  onChoice: (take: (draft: Draft) => Draft) => void;
  children: ReactNode;
}

/** What someone else did while the form was open. The form cannot be sent until each conflict is decided. */
export function MissedChanges({ missed, onChoice, children }: MissedChangesProps): ReactNode {
  const { differences = [], conflicts = [] } = missed ?? {};
  const top = useRef<HTMLDivElement>(null);
  useEffect(() => {
    top.current?.scrollIntoView({ block: 'start' });
  }, [missed]);

  return (
    <div ref={top}>
      <Notice tone="warning">
        <strong>{children}</strong>
        <ChangeList
          differences={differences.filter(({ label }) => !conflicts.some((each) => each.label === label))}
        />
        {conflicts.map(({ label, mine, theirs }) => (
          <fieldset key={label}>
            <legend>{label}: you both changed it</legend>
            {Object.entries({ 'Keep theirs': theirs, 'Use mine': mine }).map(([choice, { words, take }]) => (
              <Choice
                key={choice}
                type="radio"
                name={`conflict-${label}`}
                required
                label={choice}
                hint={words}
                onChange={() => onChoice(take)}
              />
            ))}
          </fieldset>
        ))}
        <p>Nothing is saved yet, and what you typed is still here.</p>
      </Notice>
    </div>
  );
}
