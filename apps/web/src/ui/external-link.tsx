import type { TextLink } from '@shorthop/client';
import type { ReactNode } from 'react';

/** Opens in a new tab, so that a form beside it keeps its text. */
export function ExternalLink({ text, url }: TextLink): ReactNode {
  return (
    <a href={url} target="_blank" rel="noreferrer">
      {text}
    </a>
  );
}
