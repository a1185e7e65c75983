import { useRef, type KeyboardEvent, type ReactNode } from 'react';
import { withTags } from '../editor/draft';
import { Combobox } from '../ui/combobox';
import { Field } from '../ui/fields';
import { countOf } from '../ui/format';
import { RemovableTag } from './tag-chip';
import { useTags } from './use-tags';

export interface PickedTags {
  tags: string[];
  /** Typed, but not yet made a tag. `withTags` counts it in. */
  nextTag: string;
}

interface TagPickerProps {
  value: PickedTags;
  onChange: (value: PickedTags) => void;
  /** Narrows the suggestions, which are otherwise all of the workspace's tags. */
  among?: string[];
}

export function TagPicker({ value: { tags, nextTag }, onChange, among }: TagPickerProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const counts = new Map(useTags().data?.map(({ name, links }) => [name, links]));
  const known = among ?? [...counts.keys()];
  const addTyped = (typed: string): void => onChange({ tags: withTags(tags, typed), nextTag: '' });

  function remove(tag?: string): void {
    onChange({ tags: tags.filter((other) => other !== tag), nextTag });
    input.current?.focus();
  }

  function onKeyDown(event: KeyboardEvent): void {
    if (event.key === 'Backspace' && nextTag === '' && !event.repeat) remove(tags.at(-1));
    if (event.key !== 'Enter' || nextTag === '' || event.nativeEvent.isComposing) return;
    event.preventDefault();
    addTyped(nextTag);
  }

  return (
    <Field label="Tags" name="tags">
      {(control) => (
        <div className="tags-input">
          {tags.map((tag) => (
            <RemovableTag key={tag} name={tag} onRemove={() => remove(tag)} />
          ))}
          <Combobox
            {...control}
            ref={input}
            placeholder={tags.length > 0 ? undefined : among ? 'Pick a tag' : 'Pick or type a tag'}
            value={nextTag}
            onValue={(typed) => (typed.includes(',') ? addTyped(typed) : onChange({ tags, nextTag: typed }))}
            suggestions={known.filter((name) => !tags.includes(name))}
            onPick={(tag) => onChange({ tags: [...tags, tag], nextTag: '' })}
            noteOf={(name) => !among && countOf(counts.get(name) ?? 0, 'link')}
            onKeyDown={onKeyDown}
          />
        </div>
      )}
    </Field>
  );
}
