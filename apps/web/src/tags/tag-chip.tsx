import { X } from 'lucide-react';
import type { ReactNode } from 'react';

const HUES = 7;

/** The colour comes from the name, so a tag looks the same everywhere. */
export function tagClass(name: string): string {
  const hash = Array.from(name).reduce((sum, letter) => (sum * 31 + (letter.codePointAt(0) ?? 0)) % 9973, 0);
  return `tag hue-${hash % HUES}`;
}

export function RemovableTag({ name, onRemove }: { name: string; onRemove: () => void }): ReactNode {
  return (
    <button type="button" className={tagClass(name)} aria-label={`Remove ${name}`} onClick={onRemove}>
      <bdi className="clipped">{name}</bdi>
      <X />
    </button>
  );
}
