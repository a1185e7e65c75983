import { useMutation } from '@tanstack/react-query';
import { useEffect, useId, useRef, useState, type ComponentProps, type ReactNode } from 'react';
import { Button } from './button';
import { Form, FormError, Submit, type FormValues } from './form';
import { toast } from './toasts';

interface Question {
  title: string;
  confirm: string;
  isDangerous?: boolean;
  action: (values: FormValues) => Promise<unknown>;
  /** Announced once the action has worked. */
  done: string;
  children: ReactNode;
}

interface DialogButtonProps extends Question {
  button: ComponentProps<typeof Button>;
}

/** A button that asks before it acts. */
export function DialogButton({ button, ...question }: DialogButtonProps): ReactNode {
  const [isOpen, setOpen] = useState(false);
  return (
    <>
      <Button aria-haspopup="dialog" onClick={() => setOpen(true)} {...button} />
      {isOpen && <Dialog {...question} onClose={() => setOpen(false)} />}
    </>
  );
}

function Dialog(props: Question & { onClose: () => void }): ReactNode {
  const { title, confirm, isDangerous, action, done, onClose, children } = props;
  const dialog = useRef<HTMLDialogElement>(null);
  const titleId = useId();
  const close = (): void => dialog.current?.close();
  const submission = useMutation({
    async mutationFn(values: FormValues) {
      await action(values);
      close();
      toast(done);
    },
  });
  useEffect(() => dialog.current?.showModal(), []);

  return (
    <dialog ref={dialog} className="card" aria-labelledby={titleId} onClose={onClose}>
      <Form submission={submission} onSubmit={submission.mutate}>
        <h2 id={titleId}>{title}</h2>
        {children}
        <FormError />
        <div className="actions end">
          <Button onClick={close}>Cancel</Button>
          <Submit look={isDangerous ? 'danger' : 'primary'}>{confirm}</Submit>
        </div>
      </Form>
    </dialog>
  );
}
