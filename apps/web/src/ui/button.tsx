import { useMutation } from '@tanstack/react-query';
import type { ComponentProps, ReactNode } from 'react';
import { describeError } from './describe-error';
import { toast } from './toasts';

interface ButtonProps extends ComponentProps<'button'> {
  look?: 'plain' | 'primary' | 'quiet' | 'danger';
  /** Ignores presses but, unlike `disabled`, keeps the keyboard's focus. */
  busy?: boolean;
}

export function Button({ look = 'plain', busy = false, onClick, ...rest }: ButtonProps): ReactNode {
  return (
    <button
      type="button"
      className={`button ${look}`}
      aria-disabled={busy || undefined}
      onClick={busy ? (event) => event.preventDefault() : onClick}
      {...rest}
    />
  );
}

interface ActionButtonProps extends ButtonProps {
  action: () => Promise<unknown>;
  /** Announced once the action has worked. */
  done?: string;
}

export function ActionButton({ action, done, ...rest }: ActionButtonProps): ReactNode {
  const { mutate, isPending } = useMutation({
    async mutationFn() {
      await action();
      if (done) toast(done);
    },
    onError: (error) => toast(describeError(error), 'error'),
  });
  return <Button busy={isPending} onClick={() => mutate()} {...rest} />;
}
