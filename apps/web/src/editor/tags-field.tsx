import { X } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Field } from '../ui/fields';
import { withTags, type DraftProps } from './draft';

export function TagsField({ draft: { tags, nextTag }, onChange }: DraftProps): ReactNode {
  const input = useRef<HTMLInputElement>(null);
  const add = (typed: string): void => onChange({ tags: withTags(tags, typed), nextTag: '' });

  function remove(tag: string): void {
    onChange({ tags: tags.filter((other) => other !== tag) });
    input.current?.focus();
  }

  return (
    <Field label="Tags" name="tags">
      {(control) => (
        <div className="tags-input">
          {tags.map((tag) => (
            <button
              key={tag}
              type="button"
              className="tag"
              aria-label={`Remove ${tag}`}
              onClick={() => remove(tag)}
            >
              {tag}
              <X />
            </button>
          ))}
          <input
            {...control}
            ref={input}
            autoCapitalize="none"
            autoComplete="off"
            placeholder={tags.length > 0 ? undefined : 'Separate with commas'}
            value={nextTag}
            onChange={({ target: { value } }) =>
              value.includes(',') ? add(value) : onChange({ nextTag: value })
            }
            onKeyDown={(event) => {
              if (event.key !== 'Enter' || !nextTag || event.nativeEvent.isComposing) return;
              event.preventDefault();
              add(nextTag);
            }}
          />
        </div>
      )}
    </Field>
  );
}
