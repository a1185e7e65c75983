import type { MouseEvent as ReactMouseEvent } from 'react';

const DOUBLE_CLICK_MS = 500;
/** A finger does not land twice on the same pixel. */
const SAME_SPOT_PIXELS = 12;
const POINTER_EVENTS = ['pointerdown', 'mousedown', 'click'] as const;

/**
 * Drops the second click of a double click, whatever it lands on. By then the first one may have closed a
 * menu or moved the next row's button under the pointer. Typing ends the wait early.
 */
export function ignoreRepeatClick({ clientX, clientY, detail }: ReactMouseEvent, onEnd?: () => void): void {
  const wait = new AbortController();
  const options = { capture: true, signal: wait.signal };
  const end = (): void => wait.abort();

  function drop(event: MouseEvent): void {
    if (Math.hypot(event.clientX - clientX, event.clientY - clientY) > SAME_SPOT_PIXELS) return;
    event.preventDefault();
    event.stopPropagation();
  }

  const cameFromPointer = detail > 0;
  if (cameFromPointer) for (const type of POINTER_EVENTS) window.addEventListener(type, drop, options);
  // After React's own listener: a render before it would overwrite the text that was typed.
  window.addEventListener('input', end, { signal: wait.signal });
  wait.signal.addEventListener('abort', () => onEnd?.());
  setTimeout(end, DOUBLE_CLICK_MS);
}
