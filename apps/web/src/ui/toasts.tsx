import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useEffect, useState, type MouseEvent, type ReactNode } from 'react';
import { ErrorText } from './error-text';
import { ignoreRepeatClick } from './repeat-click';
import { createStore, useStore } from './store';
import { useShortcut } from './use-shortcut';

interface Toast {
  id: number;
  message: ReactNode;
  tone: 'success' | 'error';
  undo?: () => Promise<unknown>;
}

const SHOWN_MS = 5_000;
const SHOWN_WITH_UNDO_MS = 20_000;
const current = createStore<Toast | null>(null);
let lastId = 0;

/** An error stays until it is dismissed or replaced. */
export function toast(message: ReactNode, tone: Toast['tone'] = 'success', undo?: Toast['undo']): void {
  current.set({ id: ++lastId, message, tone, undo });
}

export function dismissToast(): void {
  current.set(null);
}

export function toastError(error: unknown): void {
  toast(<ErrorText error={error as Error} />, 'error');
}

export function Toasts(): ReactNode {
  const shown = useStore(current);
  return (
    // `aria-live` also keeps it readable while a dialog hides the rest of the page.
    <div role="status" aria-live="polite" className="toasts">
      {shown && <Message key={shown.id} {...shown} />}
    </div>
  );
}

function Message({ message, tone, undo }: Toast): ReactNode {
  const [isInUse, setInUse] = useState(false);
  useEffect(() => {
    if (tone === 'error' || isInUse) return;
    const timer = setTimeout(dismissToast, undo ? SHOWN_WITH_UNDO_MS : SHOWN_MS);
    return () => clearTimeout(timer);
  }, [tone, undo, isInUse]);

  function takeBack(event?: MouseEvent): void {
    if (!undo) return;
    if (event) ignoreRepeatClick(event);
    dismissToast();
    undo().catch((error: unknown) => toast(<ErrorText error={error as Error} />, 'error', undo));
  }
  useShortcut('z', () => takeBack());

  return (
    <div
      className={`toast ${tone}`}
      onPointerEnter={() => setInUse(true)}
      onPointerLeave={() => setInUse(false)}
      onFocus={() => setInUse(true)}
      onBlur={() => setInUse(false)}
    >
      {tone === 'error' ? <CircleAlert /> : <CircleCheck />}
      <span>{message}</span>
      {undo && (
        <button type="button" className="button" aria-keyshortcuts="Z" onClick={takeBack}>
          Undo <kbd aria-hidden>Z</kbd>
        </button>
      )}
      <button
        type="button"
        className="button quiet icon-only"
        aria-label="Close message"
        onClick={dismissToast}
      >
        <X />
      </button>
    </div>
  );
}
