import { Dialog as Base } from '@base-ui/react/dialog';
import { useMutation } from '@tanstack/react-query';
import { X } from 'lucide-react';
import { useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { Form, FormError, Submit, type FormValues } from './form';
import { toast } from './toasts';

interface DialogProps {
  title: string;
  size?: 'narrow' | 'wide' | 'drawer';
  /** Without it, the dialog has no close button and ignores Escape. */
  onClose?: () => void;
  children: ReactNode;
}

/** Open for as long as it is rendered. The focus starts on `[data-autofocus]`, or else on the first control. */
export function Dialog({ title, size = 'narrow', onClose, children }: DialogProps): ReactNode {
  const popup = useRef<HTMLDivElement>(null);
  // Read while rendering, since a field with `autoFocus` takes the focus before any effect runs.
  const [opener] = useState(openingControl);
  return (
    // A stray click beside a form must not throw away what was typed.
    <Base.Root open onOpenChange={() => onClose?.()} disablePointerDismissal={size !== 'drawer'}>
      <Base.Portal>
        <Base.Backdrop className="backdrop" forceRender />
        <Base.Viewport className="dialog-viewport">
          <Base.Popup
            ref={popup}
            className={`dialog ${size}`}
            initialFocus={() => popup.current?.querySelector<HTMLElement>('[data-autofocus]') ?? true}
            finalFocus={() => (opener?.isConnected ? opener : document.querySelector('main'))}
          >
            <Base.Title>{title}</Base.Title>
            {children}
            {onClose && (
              <Base.Close className="button quiet icon-only close" aria-label="Close">
                <X />
              </Base.Close>
            )}
          </Base.Popup>
        </Base.Viewport>
      </Base.Portal>
    </Base.Root>
  );
}

/** A menu's item is gone when the dialog closes, so the menu's button stands in for it. */
function openingControl(): HTMLElement | null {
  const focused = document.activeElement;
  const menuButtonId = focused?.closest('[role="menu"]')?.getAttribute('aria-labelledby');
  if (menuButtonId) return document.getElementById(menuButtonId);
  return focused instanceof HTMLElement && focused !== document.body ? focused : null;
}

interface Question {
  title: string;
  confirm: string;
  isDangerous?: boolean;
  action: (values: FormValues) => Promise<unknown>;
  /** Announced once the action has worked. */
  done?: string;
  children: ReactNode;
}

/** A small form that closes once its action has worked, and shows why when it has not. */
export function FormDialog(props: Question & { onClose: () => void }): ReactNode {
  const { title, confirm, isDangerous, action, done, onClose, children } = props;
  const submission = useMutation({
    async mutationFn(values: FormValues) {
      await action(values);
      onClose();
      if (done) toast(done);
    },
  });
  return (
    <Dialog title={title} onClose={onClose}>
      <Form submission={submission} onSubmit={submission.mutate}>
        {children}
        <FormError />
        <div className="actions end">
          <Button onClick={onClose}>Cancel</Button>
          <Submit look={isDangerous ? 'danger' : 'primary'}>{confirm}</Submit>
        </div>
      </Form>
    </Dialog>
  );
}

/** A button that asks before it acts. */
export function DialogButton({
  button,
  ...question
}: Question & { button: ComponentProps<typeof Button> }): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button once aria-haspopup="dialog" onClick={() => setOpen(true)} {...button} />
      {isOpen && <FormDialog {...question} onClose={() => setOpen(false)} />}
    </>
  );
}
