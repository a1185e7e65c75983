/** Focuses an element that is no control, such as a row, so that Tab goes on from there. */
export function focusPlace(element: Element | null | undefined): void {
  if (!(element instanceof HTMLElement)) return;
  element.tabIndex = -1;
  element.focus({ preventScroll: true });
}

/** Gives an effect's clean-up. If the element leaves the page with the focus, the nearest ancestor that stays takes it. */
export function keepFocusNearby(element: HTMLElement | null): () => void {
  return () => {
    if (!element || document.activeElement !== element) return;
    const ancestors: HTMLElement[] = [];
    for (
      let parent = element.parentElement;
      parent && parent !== document.body;
      parent = parent.parentElement
    ) {
      ancestors.push(parent);
    }
    queueMicrotask(() => {
      if (document.activeElement === document.body)
        focusPlace(ancestors.find(({ isConnected }) => isConnected));
    });
  };
}
