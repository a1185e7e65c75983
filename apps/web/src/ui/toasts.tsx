import { CircleAlert, CircleCheck, X } from 'lucide-react';
import { useSyncExternalStore, type ReactNode } from 'react';

interface Toast {
  message: string;
  tone: 'success' | 'error';
}

const SUCCESS_SHOWN_MS = 5_000;
const listeners = new Set<() => void>();
let current: Toast | null = null;

function show(next: Toast | null): void {
  current = next;
  for (const listener of listeners) listener();
}

function subscribe(listener: () => void): () => void {
  listeners.add(listener);
  return () => listeners.delete(listener);
}

/** An error stays until it is dismissed or replaced. */
export function toast(message: string, tone: Toast['tone'] = 'success'): void {
  const shown = { message, tone };
  show(shown);
  if (tone === 'error') return;
  setTimeout(() => {
    if (current === shown) show(null);
  }, SUCCESS_SHOWN_MS);
}

export function Toasts(): ReactNode {
  const shown = useSyncExternalStore(subscribe, () => current);
  return (
    <div role="status" className="toasts">
      {shown && (
        <div className={`toast ${shown.tone}`}>
          {shown.tone === 'error' ? <CircleAlert /> : <CircleCheck />}
          <span>{shown.message}</span>
          <button
            type="button"
            className="button quiet"
            aria-label="Close message"
            onClick={() => show(null)}
          >
            <X />
          </button>
        </div>
      )}
    </div>
  );
}
