import { useEffect, useState, type ReactNode } from 'react';
import { Button } from '../ui/button';
import { Dialog } from '../ui/dialog';
import { Submit } from '../ui/form';
import { closeEditor } from './open-editor';

interface EditorDialogProps {
  title: string;
  hasUnsavedText: boolean;
  size?: 'narrow' | 'wide';
  children: ReactNode;
}

/** Asks before Escape, the close button or a reload throws away what was typed. */
export function EditorDialog({
  title,
  hasUnsavedText,
  size = 'wide',
  children,
}: EditorDialogProps): ReactNode {
  const [isAsking, setAsking] = useState(false);
  useEffect(() => {
    if (!hasUnsavedText) return;
    const ask = (event: Event): void => event.preventDefault();
    addEventListener('beforeunload', ask);
    return () => removeEventListener('beforeunload', ask);
  }, [hasUnsavedText]);

  return (
    <Dialog title={title} size={size} onClose={hasUnsavedText ? () => setAsking(true) : closeEditor}>
      {children}
      {isAsking && (
        <Dialog title="Discard what you typed?" onClose={() => setAsking(false)}>
          <div className="actions end">
            <Button onClick={() => setAsking(false)}>Keep editing</Button>
            <Button once look="danger" onClick={closeEditor}>
              Discard
            </Button>
          </div>
        </Dialog>
      )}
    </Dialog>
  );
}

/** Without `submit`, there is only the way out. `children` stand at the other end. */
export function EditorFooter({ submit, children }: { submit?: string; children?: ReactNode }): ReactNode {
  return (
    <div className="dialog-footer actions end">
      {children}
      <Button once onClick={closeEditor}>
        Cancel
      </Button>
      {submit && <Submit>{submit}</Submit>}
    </div>
  );
}
