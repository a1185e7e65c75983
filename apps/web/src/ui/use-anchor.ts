import { useEffect } from 'react';
import { useLocationProperty } from 'wouter/use-browser-location';

/** The id that the address's fragment names. Scrolls there, since the browser looked for it before it was drawn. */
export function useAnchor(): string {
  const id = useLocationProperty(() => location.hash.slice(1));
  useEffect(() => {
    // A frame later, when the shell has scrolled a new page to its top.
    const frame = requestAnimationFrame(() => document.getElementById(id)?.scrollIntoView());
    return () => cancelAnimationFrame(frame);
  }, [id]);
  return id;
}
