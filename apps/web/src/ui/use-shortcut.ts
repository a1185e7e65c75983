import { useEffect, useEffectEvent } from 'react';

const TAKES_KEYS = 'input:not([type="checkbox"]), textarea, select, [role="menu"], [role="dialog"]';

/** A single key, heard unless the focus is in a field, a menu or a dialog. */
export function useShortcut(key: string, onPress: () => void): void {
  const hear = useEffectEvent((event: KeyboardEvent) => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
    if (event.target instanceof Element && event.target.closest(TAKES_KEYS)) return;
    if (event.key.toLowerCase() !== key.toLowerCase()) return;
    event.preventDefault();
    onPress();
  });
  useEffect(() => {
    const listener = (event: KeyboardEvent): void => hear(event);
    document.addEventListener('keydown', listener);
    return () => document.removeEventListener('keydown', listener);
  }, []);
}
